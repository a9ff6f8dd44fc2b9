import type { Protocol } from '@/lib/model/port';
import { MALFORMED, parseEnds, programName, stateName, type ParsedRow, type SocketFormat } from './row';

const COLUMNS = /^(tcp|udp|sctp)(6|4|46)?\s+(?:\d+\s+\d+\s+)?(\S+)\s+(\S+)/;
const PROGRAM = /(?:^|\s)(\d{1,7})\/(\S*)/;

function parse(text: string): ParsedRow {
  if (/^(?:unix|raw6?|udplite6?)\s/.test(text)) return 'other';
  const [columns, protocol, version, local, peer] = COLUMNS.exec(text) ?? [];
  if (!columns) return MALFORMED;
  // An SCTP listener has no peer column.
  const peerless = protocol === 'sctp' && peer === 'LISTEN';
  const ends = parseEnds(local, peerless ? '*:*' : peer, version?.includes('6') ? 6 : 4);
  if ('unreadable' in ends) return ends;

  const details = text.slice(columns.length, columns.length + 300);
  // `talosctl netstat --pods` names the pod of a socket that is not in the node's network.
  if (/(?:\s\d+\/\S+|\s-|LISTEN|^)\s{3,}[a-z][a-z\d-]*\/[a-z\d][a-z\d.-]*(?:\s|$)/.test(details)) return 'other';
  const state = /^\s+(\p{Lu}[\p{Lu}_\d]+)(?:\s|$)/u.exec(details)?.[1];
  const [, pid, program] = PROGRAM.exec(details) ?? [];
  if (protocol === 'tcp' && (!state || (state !== 'LISTEN' && 'LISTEN'.startsWith(state))) && !pid) return MALFORMED;
  // netstat translates its states, so a listener is known by having no peer.
  const listens = !ends.remote && (protocol === 'udp' || state !== 'CLOSE');
  return {
    address: ends.address,
    port: ends.port,
    remote: ends.remote,
    protocol: protocol as Protocol,
    state: listens ? 'listen' : stateName(state ?? 'connected'),
    owners: pid && program ? [{ pid: Number(pid), name: programName(program) }] : [],
    lacksOwnerColumn: !program && !/\s-(?:\s|$)/.test(details),
  };
}

export const netstat: SocketFormat = {
  tool: 'netstat',
  header: /^(?:NODE\s+)?Proto\s+Recv-Q\s+Send-Q\s/,
  row: /^(?:(?:tcp|udp|udplite|raw)(?:6|4|46)?\s+\d+\s+\d|sctp\s+(?:\d+\s+\d|\S+:\S+\s+LISTEN)|unix\s+\d+\s+\[)/,
  stub: /^(?:t|tc|u|ud|(?:tcp|udp)6?(?:\s+\d+)?|[\d.]{1,15}(?:\s+[tcpud6]{1,4}(?:\s+\d+)?)?)$/,
  parse,
};
