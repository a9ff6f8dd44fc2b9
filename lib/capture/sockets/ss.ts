import type { ToolRun } from '@/lib/capture/shell/command';
import { isQueueFull } from '@/lib/linux/ss';
import type { Protocol } from '@/lib/model/port';
import type { Process } from '@/lib/model/socket-table';
import { selectionOf } from './coverage';
import { MALFORMED, parseEnds, stateName, type ParsedRow, type SocketFormat } from './row';

const STATE =
  'LISTEN|UNCONN|ESTAB|SYN-SENT|SYN-RECV|FIN-WAIT-[12]|TIME-WAIT|CLOSE-WAIT|LAST-ACK|CLOSING|CLOSED?|UNKNOWN';
const OTHER_NETID = String.raw`u_(?:str|dgr|seq)|nl|p_(?:raw|dgr)|raw|icmp6|v_(?:str|dgr)|xdp|tipc|dccp|\?\?\?`;
const OTHER = new RegExp(String.raw`^(?:${OTHER_NETID})\s|^(?:${STATE})\s+\d+\s+\d+\s+(?:[/@]|\*\s)`);

// ss leaves out the protocol, and the state, when it was asked for only one.
const COLUMNS = new RegExp(
  String.raw`^(?:(tcp|udp|sctp|mptcp)\s*)?(?:(${STATE})\s*)?(\d+)\s+(\d+)\s+(\S+)\s+(\S+?)(?=\s|users:|$)`,
);
/** `("name",pid=1,fd=3)`, or `("name",1,3)` before iproute2 3.13. */
const USER = /\("([^"]{0,64})",(pid=)?(\d{1,7}),/g;

export const hasOpenOwners = (text: string) => text.includes('users:') && !text.includes('))');

/** The row without the owner at which it was cut. */
export const closeOwners = (text: string) => {
  const whole = text.lastIndexOf('),');
  return whole < 0 ? text.slice(0, text.indexOf('users:')) : `${text.slice(0, whole)}))`;
};

function protocolOf(
  netid: string | undefined,
  state: string | undefined,
  backlog: string,
  old: boolean,
  run?: ToolRun,
): Protocol {
  const asked = run ? selectionOf(run).protocols : [];
  // Old releases label their UDP rows `tcp`. New ones list a TCP socket that is bound without listening as UNCONN.
  const isTcp = netid ? netid === 'tcp' : asked.join() === 'tcp';
  if (state === 'UNCONN' && netid !== 'sctp') return isTcp && !old ? 'tcp' : 'udp';
  if (netid) return netid === 'mptcp' ? 'tcp' : (netid as Protocol);
  if (asked.length === 1) return asked[0]!;
  return !state && backlog === '0' ? 'udp' : 'tcp';
}

function parse(text: string, run?: ToolRun): ParsedRow {
  if (OTHER.test(text)) return 'other';
  const [columns, netid, state, waiting, backlog, local, peer] = COLUMNS.exec(text) ?? [];
  if (!columns || hasOpenOwners(text)) return MALFORMED;
  const ends = parseEnds(local, peer);
  if ('unreadable' in ends) return ends;

  const details = text.slice(columns.length);
  const cgroup = /\bcgroup:(\/\S{1,500})/.exec(details)?.[1];
  const uid = /\buid:(\d{1,10})\b/.exec(details)?.[1];
  const owners = new Map<number, Process>();
  let old = peer === '*:*' ? ends.address !== '*' : peer === ':::*';
  for (const [, name, label, digits] of details.matchAll(USER)) {
    const pid = Number(digits);
    old ||= !label;
    // Both belong to the socket, which systemd may hold on a service's behalf.
    owners.set(
      pid,
      pid === 1 ? { pid, name: name! } : { pid, name: name!, cgroup, uid: uid ? Number(uid) : undefined },
    );
  }
  if (owners.size === 0 && details.includes('users:')) return MALFORMED;
  const protocol = protocolOf(netid, state, backlog!, old || peer === '*:*', run);
  const listens = !ends.remote && /^(?:LISTEN|UNCONN|)$/.test(state ?? '');
  const queue = { recvQ: Number(waiting), sendQ: Number(backlog) };
  const v6Only = /\bv6only:([01])/.exec(details)?.[1];
  return {
    address: ends.address,
    port: ends.port,
    remote: ends.remote,
    protocol,
    state: !listens ? stateName(state ?? 'connected') : protocol === 'tcp' && state === 'UNCONN' ? 'bound' : 'listen',
    // Without socket diagnostics, ss gives every backlog as 0.
    fullQueue:
      protocol === 'tcp' && queue.sendQ > 0 && Number.isSafeInteger(queue.recvQ) && isQueueFull(queue)
        ? { length: queue.recvQ, limit: queue.sendQ }
        : undefined,
    v6Only: v6Only && ends.address === '::' ? v6Only === '1' : undefined,
    inode: Number(/\bino:(\d{1,15})/.exec(details)?.[1]) || undefined,
    owners: [...owners.values()],
    lacksOwnerColumn: owners.size === 0 && !/ino:/.test(details),
    hint: old ? 'old-ss' : undefined,
  };
}

export const ss: SocketFormat = {
  tool: 'ss',
  header: /^(?:Netid\s*)?(?:State\s*)?Recv-Q\s+Send-Q\s+Local Address/,
  row: new RegExp(
    String.raw`^(?:(?:tcp|udp|sctp|mptcp|${OTHER_NETID})\s*(?:${STATE})(?![a-zA-Z])|(?:${STATE})\s+\d|(?:(?:tcp|udp|sctp)\s+)?\d+\s+\d+\s+\S*[*.:\]]\S*:\S+\s+\S+:\S)`,
  ),
  stub: /^(?:t|tc|u|ud|(?:tcp|udp)(?:\s+[A-Z-]*)?|L[ISTEN]{0,5}|U[NCO]{0,5})$/,
  parse,
};
