import { endianness } from 'node:os';
import { readLinesIfPresent, readSocketTables } from '@/lib/agent/read';
import type { Catalog } from '@/lib/catalog/catalog';
import { parseSctpListeners } from '@/lib/linux/proc/net-sctp-eps';
import { parseListeners, type SocketRow } from '@/lib/linux/proc/net-tcp';
import { comparePorts, samePort, type Protocol } from '@/lib/model/port';
import type { Socket } from '@/lib/model/socket-table';

/** Rows of one protocol that are kept in memory. More than are published, since short-lived ones are yet to be left out. */
const MAX_ROWS = 1500;

type Bound = Omit<Socket, 'owners'>;

export const compareSockets = (a: Bound, b: Bound) =>
  comparePorts(a, b) || a.address.localeCompare(b.address) || (a.inode ?? 0) - (b.inode ?? 0);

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

/** One protocol's listeners. Of a huge table only the most important are held at any time, and the rest are counted. */
export function readListeners(root: string, protocol: Protocol, catalog: Catalog): { rows: SocketRow[]; cut: number } {
  const files =
    protocol === 'sctp'
      ? [parseSctpListeners(readLinesIfPresent(`${root}/net/sctp/eps`))]
      : readSocketTables(root, protocol).map((lines) => parseListeners(lines, protocol, endianness()));
  let rows: SocketRow[] = [];
  let count = 0;
  for (const file of files) {
    for (const row of file) {
      count++;
      if (rows.push(row) === 2 * MAX_ROWS) rows = byImportance(rows, catalog).slice(0, MAX_ROWS);
    }
  }
  if (count > MAX_ROWS) rows = byImportance(rows, catalog).slice(0, MAX_ROWS);
  return { rows, cut: count - rows.length };
}
