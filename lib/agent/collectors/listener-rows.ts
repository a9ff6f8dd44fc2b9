import type { SocketOwners } from '@/lib/agent/processes/socket-owners';
import type { UnreadParts } from '@/lib/agent/unread';
import type { Catalog } from '@/lib/catalog/catalog';
import type { SocketRow } from '@/lib/linux/proc/net-tcp';
import { PROTOCOLS, type PortRange, type Protocol } from '@/lib/model/port';
import { ShortLivedFilter } from './short-lived';
import { byImportance, readListeners } from './socket-tables';

const MAX_LISTENERS = 1000;
/** A socket that its process still has open counts as closed once this many scans in a row miss it. */
const MISSED_SCANS = 3;
/** The kernel's cost of the UDP table grows with the square of its rows. A slow table gets a tenth of a core at most. */
const SLOW_MS = 200;
const REST_FACTOR = 10;

/** The last read of a table, and those of its sockets that have since been found to have no owner. */
type Table = { rows: SocketRow[]; cut: number; restUntil: number; ownerless: Set<number> };

const keyOf = ({ inode, address }: SocketRow) => `${inode} ${address}`;

/** The rows of the node's listeners. It keeps a row that the kernel skips in one read, and holds back short-lived sockets. */
export class ListenerRows {
  private last?: Map<string, SocketRow & { missed?: number }>;
  private readonly tables = new Map<Protocol, Table>();
  private readonly shortLived: ShortLivedFilter;

  constructor(
    private readonly root: string,
    private readonly catalog: Catalog,
    private readonly owners: SocketOwners,
  ) {
    this.shortLived = new ShortLivedFilter(catalog);
  }

  /** In the order in which they are worth keeping. Throws if no table can be read. */
  read(ephemeral: PortRange, unread: UnreadParts): { rows: SocketRow[]; omitted: number } {
    const rows: NonNullable<typeof this.last> = this.readTables(unread);
    const missing = [...(this.last ?? [])].filter(([key, row]) => !rows.has(key) && !this.owners.released(row.inode));
    if (missing.length > 0 || !this.last) for (const [key, row] of this.readTables(unread)) rows.set(key, row);
    for (const [key, { missed = 0, ...row }] of missing) {
      if (!rows.has(key) && missed + 1 < MISSED_SCANS) rows.set(key, { ...row, missed: missed + 1 });
    }

    const lasting = this.shortLived.lasting([...rows.values()], ephemeral);
    const kept = byImportance(lasting, this.catalog).slice(0, MAX_LISTENERS);
    this.last = new Map(kept.map((row) => [keyOf(row), row]));
    const cut = [...this.tables.values()].reduce((sum, table) => sum + table.cut, 0);
    return { rows: kept, omitted: cut + lasting.length - kept.length };
  }

  /**
   * Of sockets for which no holder was found, those that may simply have been closing. An exiting process's socket
   * outlasts its descriptors, so one that would count as the kernel's must show again in the next read.
   */
  closingAmong(inodes: number[], { wait }: { wait: boolean }, unread: UnreadParts): Set<number> {
    const closed = new Set(inodes);
    if (closed.size > 0 && !wait) for (const { inode } of this.readTables(unread).values()) closed.delete(inode);
    for (const { rows, ownerless } of this.tables.values()) {
      for (const { inode } of rows) if (closed.has(inode)) ownerless.add(inode);
      for (const inode of ownerless) closed.add(inode);
    }
    for (const [key, { inode }] of this.last ?? []) if (closed.has(inode)) this.last!.delete(key);
    return closed;
  }

  private readTables(unread: UnreadParts): Map<string, SocketRow> {
    const rows = new Map<string, SocketRow>();
    for (const protocol of PROTOCOLS) {
      for (const row of unread.attempt(protocol, () => this.readTable(protocol)) ?? []) rows.set(keyOf(row), row);
    }
    if (unread.reasonFor('tcp') && unread.reasonFor('udp')) {
      throw new Error(`Cannot read the socket tables: ${unread.reasonFor('tcp')}`);
    }
    return rows;
  }

  private readTable(protocol: Protocol): SocketRow[] {
    const start = performance.now();
    const table = this.tables.get(protocol);
    if (table && start < table.restUntil) {
      // Its owner's descriptors show that a socket has closed, without another read of the table.
      return (table.rows = table.rows.filter(({ inode }) => !this.owners.released(inode)));
    }
    this.tables.delete(protocol);
    const { rows, cut } = readListeners(this.root, protocol, this.catalog);
    const tookMs = performance.now() - start;
    const restUntil = tookMs > SLOW_MS ? start + tookMs * REST_FACTOR : 0;
    this.tables.set(protocol, { rows, cut, restUntil, ownerless: new Set() });
    return rows;
  }
}
