import { endianness } from 'node:os';
import { readSocketTables } from '@/lib/agent/read';
import { parseConnectedUdp, type ConnectionRow } from '@/lib/linux/proc/net-tcp';
import { uniqueBy } from '@/lib/model/group-by';
import { DEFAULT_EPHEMERAL_RANGE, inRange } from '@/lib/model/port';
import type { SocketTableSpec } from '@/lib/model/socket-table';

const MAX_PORTS = 100;
/** A resolver may pick each query's source port from all there are. Such a socket does not last this many reads. */
const LASTING_READS = 3;
/** After a read, rest this many times as long as it took: half a percent of a core. */
const REST_FACTOR = 200;

/** Of connected UDP sockets, one for each port that its program chose and that no listener shows to be in use. */
export function onFixedPorts(
  rows: ConnectionRow[],
  { listeners, ephemeralRange = DEFAULT_EPHEMERAL_RANGE }: SocketTableSpec,
) {
  const listening = new Set(listeners.flatMap(({ protocol, port }) => (protocol === 'udp' ? port : [])));
  const fixed = rows.filter(({ port }) => !inRange(port, ephemeralRange) && !listening.has(port));
  return uniqueBy(
    fixed.sort((a, b) => a.port - b.port || a.inode - b.inode),
    ({ port }) => port,
  ).slice(0, MAX_PORTS);
}

/** A connected UDP socket is in no listing, yet a bind to its port fails. The function that this returns is called once a scan. */
export function connectedUdp(root: string) {
  let reads: Map<number, number> | undefined;
  let rows: ConnectionRow[] = [];
  let restUntil = 0;

  return (spec: SocketTableSpec): ConnectionRow[] => {
    // A table that was cut is huge, and none of its ports counts as free anyway.
    if (spec.omitted?.listeners) return [];
    const now = performance.now();
    if (now >= restUntil) {
      const before = process.cpuUsage();
      const all = readSocketTables(root, 'udp').flatMap((lines) => [...parseConnectedUdp(lines, endianness())]);
      rows = onFixedPorts(all, spec);
      // The first read cannot tell ages, and takes every socket as old.
      const earlier = reads;
      reads = new Map(rows.map(({ inode }) => [inode, earlier ? (earlier.get(inode) ?? 0) + 1 : LASTING_READS]));
      const { user, system } = process.cpuUsage(before);
      restUntil = now + ((user + system) / 1000) * REST_FACTOR;
    }
    return rows.filter(({ inode }) => reads!.get(inode)! >= LASTING_READS);
  };
}
