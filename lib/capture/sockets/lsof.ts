import type { Protocol } from '@/lib/model/port';
import { MALFORMED, parseEnds, programName, stateName, type ParsedRow, type SocketFormat } from './row';

// Between the pid and the descriptor stand the user and, with some flags, a thread, parent or group.
const COLUMNS =
  /^(\S+)\s+(\d{1,7})\s+(?:\S+\s+){0,3}?(\S+)\s+\d+[a-zA-Z-]{0,2}\s+IPv([46])\s+(\S+)\s+(?:\S+\s+)?(TCP|UDP|SCTP)\s+(\S+)(?:\s+\((\w+)\))?/;

function parse(text: string): ParsedRow {
  if (/\s(?:ICMP\w*|UDPLITE)\s|\s(?:TCP|UDP)\s+\*:\*/.test(text)) return 'other';
  const [, name, pid, user, version, device, node, address, state] = COLUMNS.exec(text.slice(0, 1000)) ?? [];
  if (!address) return MALFORMED;
  const [local, peer = '*:*'] = address.split('->');
  const ends = parseEnds(local, peer, version === '6' ? 6 : 4);
  if ('unreadable' in ends) return ends;
  return {
    address: ends.address,
    port: ends.port,
    remote: ends.remote,
    protocol: node!.toLowerCase() as Protocol,
    state: stateName(state ?? (ends.remote ? 'connected' : 'listen')),
    inode: /^\d{1,15}$/.test(device!) ? Number(device) : undefined,
    owners: [{ pid: Number(pid), name: programName(name!.replaceAll('\\x20', ' ')) }],
    lacksOwnerColumn: node === 'TCP' && !state && !ends.remote,
    hint: user === 'root' || user === '0' ? 'root' : undefined,
  };
}

export const lsof: SocketFormat = {
  tool: 'lsof',
  header: /^COMMAND\s+PID\s.*\bFD\s+TYPE\s/,
  row: /^(?!\d+:)[\w(.]\S*\s+\d+\s+(?:\S+\s+){1,4}\d+[a-zA-Z-]{0,2}\s+IPv[46]\b/,
  stub: /^(?:[a-z][\w.-]{0,14}|\S+\s+\d+(?:\s+\S+){0,3})$/,
  parse,
};
