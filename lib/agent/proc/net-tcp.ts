// /proc/net/tcp and tcp6, and udp and udp6, which have the same layout.
import { endianness } from 'node:os';
import ipaddr from 'ipaddr.js';
import { formatEndpoint, normalizeAddress } from '@/lib/model/address';
import type { Port } from '@/lib/model/port';
import { readLines, readLinesIfPresent } from './read';

export type SocketRow = Port & { address: string; inode: number };
export type ConnectionRow = SocketRow & { state: string; remote: string };

const ROW =
  /^ *\d+: ((?:[\dA-F]{8}){1,4}):([\dA-F]{4}) ((?:[\dA-F]{8}){1,4}):([\dA-F]{4}) ([\dA-F]{2})(?: +\S+){5} +(\d+)/;
const LISTENING = { tcp: '0A', udp: '07' };
const STATES = [
  ...['unknown', 'established', 'syn-sent', 'syn-recv', 'fin-wait-1', 'fin-wait-2', 'time-wait'],
  ...['close', 'close-wait', 'last-ack', 'listen', 'closing'],
];

/** The kernel prints each 32-bit word in the machine's byte order. */
function decodeAddress(hex: string): string {
  const bytes = Buffer.from(hex, 'hex');
  if (endianness() === 'LE') bytes.swap32();
  return normalizeAddress(ipaddr.fromByteArray([...bytes]).toString());
}

function parseRow(line: string) {
  const match = ROW.exec(line);
  if (!match) throw new Error(`a row has an unknown layout: ${line.trim().slice(0, 80)}`);
  return match as unknown as [string, string, string, string, string, string, string];
}

const tablesOf = (root: string, protocol: string) => [
  readLines(`${root}/net/${protocol}`),
  readLinesIfPresent(`${root}/net/${protocol}6`),
];
const isHeader = (line: string) => line.includes('local_address');

/** Listening TCP or unconnected UDP sockets. While sockets come and go, the kernel may repeat or skip a row. */
export function* readListeners(root: string, protocol: 'tcp' | 'udp'): Generator<SocketRow> {
  const addresses = new Map<string, string>();
  for (const table of tablesOf(root, protocol)) {
    for (const line of table) {
      if (isHeader(line)) continue;
      const [, hex, port, , , state, inode] = parseRow(line);
      if (state === LISTENING[protocol]) {
        if (!addresses.has(hex)) addresses.set(hex, decodeAddress(hex));
        yield { protocol, address: addresses.get(hex)!, port: parseInt(port, 16), inode: Number(inode) };
      } else if (protocol === 'tcp') {
        // Listeners come first, and a busy node has 100,000 connections after them.
        break;
      }
    }
  }
}

/** Connections from the given local ports. This reads the whole table. */
export function* readConnections(root: string, protocol: 'tcp' | 'udp', ports: number[]): Generator<ConnectionRow> {
  const hexPorts = ports.map((port) => port.toString(16).toUpperCase().padStart(4, '0'));
  const fromPorts = new RegExp(`^ *\\d+: \\w+:(?:${hexPorts.join('|')}) `);
  for (const table of tablesOf(root, protocol)) {
    for (const line of table) {
      if (!fromPorts.test(line)) continue;
      const [, address, port, remoteAddress, remotePort, state, inode] = parseRow(line);
      if (state === LISTENING[protocol]) continue;
      yield {
        protocol,
        address: decodeAddress(address),
        port: parseInt(port, 16),
        inode: Number(inode),
        state: STATES[parseInt(state, 16)] ?? 'unknown',
        remote: formatEndpoint(decodeAddress(remoteAddress), parseInt(remotePort, 16)),
      };
    }
  }
}
