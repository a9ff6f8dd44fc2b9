import { endianness } from 'node:os';
import { ifReadable, readLinesIfPresent, readSmall, readSocketTables } from '@/lib/agent/read';
import type { Catalog } from '@/lib/catalog/catalog';
import { parseSctpListeners } from '@/lib/linux/proc/net-sctp-eps';
import { parseTcp6InUse } from '@/lib/linux/proc/net-sockstat6';
import { parseListeners, type SocketRow } from '@/lib/linux/proc/net-tcp';
import { compareText } from '@/lib/model/compare-text';
import { comparePorts, samePort, type Protocol } from '@/lib/model/port';
import type { Socket } from '@/lib/model/socket-table';

/** Rows of one protocol that are kept in memory. More than are published, since short-lived ones are yet to be left out. */
const MAX_ROWS = 1200;

type Bound = Omit<Socket, 'owners'>;

/** `::` goes before `0.0.0.0`, as it does in the tables that release 0.1 wrote. */
const compareAddresses = (a: string, b: string) =>
  a === b ? 0 : compareText(a.replaceAll(':', '-'), b.replaceAll(':', '-'));

export const compareSockets = (a: Bound, b: Bound) =>
  comparePorts(a, b) || compareAddresses(a.address, b.address) || (a.inode ?? 0) - (b.inode ?? 0);

/** Catalog ports first; then one socket of every port before a second of any; then the lower port. */
export function byImportance(rows: SocketRow[], catalog: Catalog): SocketRow[] {
  let nth = 0;
  return rows
    .sort(compareSockets)
    .map((row, index) => {
      nth = index > 0 && samePort(rows[index - 1]!, row) ? nth + 1 : 0;
      return { row, nth, other: Number(catalog.onPort(row).length === 0) };
    })
    .sort((a, b) => a.other - b.other || a.nth - b.nth)
    .map(({ row }) => row);
}

function listenersByFile(root: string, protocol: Protocol): Iterable<SocketRow>[] {
  if (protocol === 'sctp') return [parseSctpListeners(readLinesIfPresent(`${root}/net/sctp/eps`))];
  const files = readSocketTables(root, protocol).map((lines) => parseListeners(lines, protocol, endianness()));
  // To find tcp6 empty, the kernel walks every IPv4 connection, once for each read.
  const ipv4Only = protocol === 'tcp' && ifReadable(() => parseTcp6InUse(readSmall(`${root}/net/sockstat6`))) === 0;
  return ipv4Only ? files.slice(0, 1) : files;
}

/** One protocol's listeners. Of a huge table only the most important are held at any time, and the rest are counted. */
export function readListeners(root: string, protocol: Protocol, catalog: Catalog): { rows: SocketRow[]; cut: number } {
  let rows: SocketRow[] = [];
  let count = 0;
  // Once the kept rows are all of different ports, no higher port can get in. Skipping those spares most of the sorting.
  let highestPort = Infinity;
  for (const file of listenersByFile(root, protocol)) {
    for (const row of file) {
      count++;
      if (row.port > highestPort && catalog.onPort(row).length === 0) continue;
      if (rows.push(row) < MAX_ROWS * 1.5) continue;
      rows = byImportance(rows, catalog).slice(0, MAX_ROWS);
      const others = rows.filter((kept) => catalog.onPort(kept).length === 0).map(({ port }) => port);
      if (new Set(others).size === others.length) highestPort = others.at(-1) ?? 0;
    }
  }
  if (count > MAX_ROWS) rows = byImportance(rows, catalog).slice(0, MAX_ROWS);
  return { rows, cut: count - rows.length };
}
