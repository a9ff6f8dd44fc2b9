// /proc/net/tcp and tcp6, and udp and udp6, which have the same layout.
import ipaddr from 'ipaddr.js';
import { formatEndpoint, normalizeAddress } from '@/lib/model/address';
import type { Port } from '@/lib/model/port';

export type SocketRow = Port & {
  address: string;
  inode: number;
  /** For a TCP listener: how many connections wait to be accepted, if any. */
  queued?: number;
};
export type ConnectionRow = SocketRow & { state: string; remote: string };

const ROW =
  /^ *\d+: ((?:[\dA-F]{8}){1,4}):([\dA-F]{4}) ((?:[\dA-F]{8}){1,4}):([\dA-F]{4}) ([\dA-F]{2}) +\w+:(\w+)(?: +\S+){4} +(\d+)/;
const LISTENING = { tcp: '0A', udp: '07' };
const STATES = [
  ...['unknown', 'established', 'syn-sent', 'syn-recv', 'fin-wait-1', 'fin-wait-2', 'time-wait'],
  ...['close', 'close-wait', 'last-ack', 'listen', 'closing'],
];

/** The kernel prints each 32-bit word of an address in its machine's byte order. Only s390x nodes are big-endian. */
export type ByteOrder = 'LE' | 'BE';

function decodeAddress(hex: string, order: ByteOrder): string {
  const bytes = Buffer.from(hex, 'hex');
  if (order === 'LE') bytes.swap32();
  return normalizeAddress(ipaddr.fromByteArray([...bytes]).toString());
}

function parseRow(line: string) {
  const match = ROW.exec(line);
  if (!match) throw new Error(`a row has an unknown layout: ${line.trim().slice(0, 80)}`);
  return match as unknown as [string, string, string, string, string, string, string, string];
}

/** Listening TCP or unconnected UDP sockets of one table. While sockets come and go, the kernel may repeat or skip a row. */
export function* parseListeners(
  lines: Iterable<string>,
  protocol: 'tcp' | 'udp',
  order: ByteOrder = 'LE',
): Generator<SocketRow> {
  const addresses = new Map<string, string>();
  for (const line of lines) {
    if (!line || line.includes('local_address')) continue;
    const [, hex, port, , , state, queue, inode] = parseRow(line);
    if (state === LISTENING[protocol]) {
      if (!addresses.has(hex)) addresses.set(hex, decodeAddress(hex, order));
      const queued = (protocol === 'tcp' && parseInt(queue, 16)) || undefined;
      yield { protocol, address: addresses.get(hex)!, port: parseInt(port, 16), inode: Number(inode), queued };
    } else if (protocol === 'tcp') {
      // Listeners come first, and a busy node has 100,000 connections after them.
      break;
    }
  }
}

function* connectionsIn(
  lines: Iterable<string>,
  protocol: 'tcp' | 'udp',
  wanted: RegExp,
  order: ByteOrder,
): Generator<ConnectionRow> {
  for (const line of lines) {
    if (!wanted.test(line)) continue;
    const [, address, port, remoteAddress, remotePort, state, , inode] = parseRow(line);
    if (state === LISTENING[protocol]) continue;
    yield {
      protocol,
      address: decodeAddress(address, order),
      port: parseInt(port, 16),
      inode: Number(inode),
      state: STATES[parseInt(state, 16)] ?? 'unknown',
      remote: formatEndpoint(decodeAddress(remoteAddress, order), parseInt(remotePort, 16)),
    };
  }
}

/** Connections from the given local ports. This reads the whole table. */
export function parseConnections(
  lines: Iterable<string>,
  protocol: 'tcp' | 'udp',
  ports: number[],
  order: ByteOrder = 'LE',
) {
  const hexPorts = ports.map((port) => port.toString(16).toUpperCase().padStart(4, '0'));
  return connectionsIn(lines, protocol, new RegExp(`^ *\\d+: \\w+:(?:${hexPorts.join('|')}) `), order);
}

export const parseConnectedUdp = (lines: Iterable<string>, order: ByteOrder = 'LE') =>
  connectionsIn(lines, 'udp', /^ *\d+: \S+ \S+ 01 /, order);
