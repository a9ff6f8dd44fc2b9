import { onFixedPorts } from '@/lib/agent/collectors/connected-udp';
import { NEEDS_HOST_PID } from '@/lib/agent/collectors/instances';
import { markMasters, NEEDS_PRIVILEGE } from '@/lib/agent/collectors/listeners';
import { byImportance } from '@/lib/agent/collectors/socket-tables';
import type { UnreadParts } from '@/lib/agent/unread';
import type { Catalog } from '@/lib/catalog/catalog';
import { parseSctpListeners } from '@/lib/linux/proc/net-sctp-eps';
import { parseConnectedUdp, parseConnections, parseListeners, type SocketRow } from '@/lib/linux/proc/net-tcp';
import { isQueueFull, parseSsRow } from '@/lib/linux/ss';
import { DEFAULT_EPHEMERAL_RANGE, inRange, PROTOCOLS, samePort, type Port, type Protocol } from '@/lib/model/port';
import type { Socket, SocketTableSpec } from '@/lib/model/socket-table';
import type { ReportedProcesses } from './processes';
import type { ScanReport } from './report';

/** What the fields of a node's SocketTable are made from. `spec` has the fields that are made so far. */
export type TableInput = {
  report: ScanReport;
  processes: ReportedProcesses;
  catalog: Catalog;
  unread: UnreadParts;
  spec: SocketTableSpec;
};

const MAX_PER_PORT = 4;

const orderOf = (report: ScanReport) => (report.one('order') === 'BE' ? 'BE' : 'LE');

function procTable(report: ScanReport, protocol: Protocol): string[] {
  const failed = report.all('failed').find((table) => table.startsWith(protocol));
  if (failed) throw new Error(`/proc/net/${failed} could not be read`);
  if (protocol === 'sctp') return report.all('sctp');
  const tables = report.keyed('socket');
  return [protocol, `${protocol}6`].flatMap((table) => tables.get(table) ?? []);
}

/** Row by row: the parser stops at the first connection, but the script reads a table twice, so listeners may follow one. */
function listenerRows(report: ScanReport, protocol: Protocol): SocketRow[] {
  const lines = procTable(report, protocol);
  if (protocol === 'sctp') return [...parseSctpListeners(lines)];
  return lines.flatMap((line) => [...parseListeners([line], protocol, orderOf(report))]);
}

/** Sets `v6Only` and `fullQueue`, which only `ss` can tell. */
function markOptions(sockets: Socket[], rows: SocketRow[], { report, processes }: TableInput) {
  if (!rows.some(({ address, queued }) => address === '::' || queued)) return;
  // An ss that writes `:::80` does so for dual-stack sockets too.
  const listed = report.output('ss', 'ss').flatMap((line) => (line.includes(':::') ? [] : (parseSsRow(line) ?? [])));
  const byInode = new Map(listed.map((row) => [row.inode, row]));
  const queued = new Map(rows.map(({ inode, queued }) => [inode, queued]));
  for (const socket of sockets) {
    const row = byInode.get(socket.inode);
    if (row && socket.address === '::') socket.v6Only = row.v6Only;
    // /proc was read a moment before, and a queue whose length has changed since is not stalled.
    if (row && isQueueFull(row) && queued.get(socket.inode!) === row.recvQ) {
      const stopped = socket.owners.length > 0 && socket.owners.every(({ pid }) => processes.isStopped(pid));
      socket.fullQueue = { length: row.recvQ, limit: row.sendQ, stopped: stopped || undefined };
    }
  }
}

/** With their owners, the most important first. Throws if no table was read. */
export function listenersOf(input: TableInput): Socket[] {
  const { report, processes, catalog, unread, spec } = input;
  const rows = PROTOCOLS.flatMap((protocol) => unread.attempt(protocol, () => listenerRows(report, protocol)) ?? []);
  if (unread.reasonFor('tcp') && unread.reasonFor('udp')) throw new Error(unread.reasonFor('tcp'));
  const seenAgain = new Set(report.all('again').map(Number));

  const sockets = byImportance(rows, catalog).flatMap(({ protocol, address, port, inode }): Socket[] => {
    const row = { protocol, address, port, inode };
    const owners = processes.ownersOf(inode);
    // A resolver's query socket looks like a UDP listener, and a socket that was closing like the kernel's.
    const mayBeShortLived =
      !owners?.length || (protocol === 'udp' && inRange(port, spec.ephemeralRange ?? DEFAULT_EPHEMERAL_RANGE));
    if (!owners || (mayBeShortLived && protocol !== 'sctp' && !seenAgain.has(inode))) return [];
    if (owners.length > 0) return [{ ...row, owners }];
    if (!processes.hidden && !processes.denied) return [{ ...row, owners, kernel: true }];
    unread.note('owners', processes.hidden ? NEEDS_HOST_PID : NEEDS_PRIVILEGE);
    return [{ ...row, owners }];
  });
  markMasters(sockets, processes);
  unread.attempt('socket-options', () => markOptions(sockets, rows, input));
  return sockets;
}

/** Connections whose source port is one of these, and connected UDP sockets on fixed ports. */
export function connectionsFrom(ports: Port[], { report, processes, spec, unread }: TableInput) {
  const order = orderOf(report);
  // Without a process, one on a port that the kernel never picks is what a closed listener left, and blocks no bind.
  const mayBlock = ({ inode, port }: SocketRow) =>
    inode > 0 || inRange(port, spec.ephemeralRange ?? DEFAULT_EPHEMERAL_RANGE);
  const needed = ports.flatMap(({ protocol, port }) =>
    protocol === 'sctp'
      ? []
      : [...parseConnections(procTable(report, protocol), protocol, [port], order)]
          .filter(mayBlock)
          .slice(0, MAX_PER_PORT),
  );
  const seenAgain = new Set(report.all('again').map(Number));
  const udp = unread.reasonFor('udp') ? [] : [...parseConnectedUdp(procTable(report, 'udp'), order)];
  const others = udp.filter((row) => seenAgain.has(row.inode) && !needed.some((known) => samePort(known, row)));
  return [...needed, ...onFixedPorts(others, spec)].map((row) => ({
    ...row,
    inode: row.inode || undefined,
    owners: processes.ownersOf(row.inode) ?? [],
  }));
}

/** TCP sockets that hold a port without listening or connecting. */
export function boundOf({ report, processes, spec }: TableInput): Socket[] {
  const listening = new Set(spec.listeners.map(({ inode }) => inode));
  return report.output('bound', 'perl').flatMap((line) => {
    const row = parseSsRow(line);
    if (!row?.inode || listening.has(row.inode)) return [];
    const { address, port, inode, v6Only } = row;
    const owners = processes.ownersOf(inode) ?? [];
    // One that no process holds has closed since it was listed.
    return owners.length > 0 || processes.denied ? { protocol: 'tcp', address, port, inode, v6Only, owners } : [];
  });
}
