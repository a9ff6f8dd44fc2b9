import type { Connection } from '@/lib/capture/capture';
import type { ToolRun } from '@/lib/capture/shell/command';
import { normalizeAddress } from '@/lib/model/address';
import { PORT_BY_NAME } from './service-names';

/** `state` is `listen` for a listener of any protocol. */
export type Row = Connection & {
  /** The row shows that this `ss` writes the IPv4 wildcard as `*`, or that this `lsof` ran as root. */
  hint?: 'old-ss' | 'root';
  /** The row stops before its last column, which names the process or says that there is none. */
  lacksOwnerColumn?: boolean;
};

/** `other`: a well-formed row about something else, such as a Unix socket. */
export type ParsedRow = Row | 'other' | { unreadable: string };

export type SocketFormat = {
  tool: 'ss' | 'netstat' | 'lsof';
  header: RegExp;
  /** How its rows begin. */
  row: RegExp;
  /** What is left of a row that is cut before `row` can match. */
  stub: RegExp;
  parse(text: string, run?: ToolRun): ParsedRow;
};

export const MALFORMED = { unreadable: 'looks like a socket row, but is cut short or malformed' };
const NAMED_PORT = { unreadable: 'a socket row whose port has an unknown name; list it again with numeric ports' };

type Family = 4 | 6 | undefined;

function parseAddress(text: string, family: Family): string {
  // The usual case, which needs no parsing and may come a million times.
  if (/^[\d.]+$/.test(text)) return text;
  const address = normalizeAddress(text);
  if (address === '*' && family) return family === 4 ? '0.0.0.0' : '::';
  if (/^(?:ip6-lo|localhost6)/.test(address)) return '::1';
  if (/^localhost(?:$|[.4])/.test(address)) return family === 6 ? '::1' : '127.0.0.1';
  if (address === '_localdnsstub') return '127.0.0.53';
  if (address === '_localdnsproxy') return '127.0.0.54';
  return address;
}

const ENDPOINT = /^([\w.:*%@[\]-]{1,300}):([\w*+.-]{1,40})$/;

function parseEndpoint(text: string | undefined, family: Family) {
  const [, address, port] = ENDPOINT.exec(text ?? '') ?? [];
  if (!address || !port) return undefined;
  return {
    address: parseAddress(address, family),
    written: port,
    port: /^\d+$/.test(port) ? Number(port) : PORT_BY_NAME.get(port),
  };
}

/** The two ends of a socket. `remote` is absent where it has no peer. */
export function parseEnds(localText: string | undefined, peerText: string | undefined, family?: Family) {
  const local = parseEndpoint(localText, family);
  const unconnected = /^(?:\*|0\.0\.0\.0|::|\[::\]):[*0]$/.test(peerText ?? '');
  const peer = unconnected ? undefined : parseEndpoint(peerText, family);
  if (!local || (!peer && !unconnected)) return MALFORMED;
  if (local.port === undefined) return /^[a-z]/i.test(local.written) ? NAMED_PORT : MALFORMED;
  if (local.port > 65535) return MALFORMED;
  const remote = peer && peer.written !== '*' ? { address: peer.address, port: peer.port } : undefined;
  return { address: local.address, port: local.port, remote };
}

/** One spelling for the states of all three tools. */
export const stateName = (state: string) =>
  state
    .toLowerCase()
    .replaceAll('_', '-')
    .replace(/^estab$/, 'established')
    .replace(/wait(\d)/, 'wait-$1');

/** An executable's name from the start of a command line. The rest may hold secrets. */
export function programName(commandLine: string): string {
  const first = /^\S{0,4096}/.exec(commandLine)![0];
  return (
    first
      .slice(first.lastIndexOf('/') + 1)
      .replace(/:$/, '')
      .slice(0, 64) || '?'
  );
}
