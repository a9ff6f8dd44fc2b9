import { endianness } from 'node:os';
import type { SocketOwners } from '@/lib/agent/processes/socket-owners';
import { readLinesIfPresent, readSocketTables } from '@/lib/agent/read';
import type { UnreadParts } from '@/lib/agent/unread';
import type { Catalog } from '@/lib/catalog/catalog';
import { parseSctpListeners } from '@/lib/linux/proc/net-sctp-eps';
import { parseListeners, type SocketRow } from '@/lib/linux/proc/net-tcp';
import { comparePorts, inRange, portKey, PROTOCOLS, type PortRange } from '@/lib/model/port';
import type { Socket } from '@/lib/model/socket-table';

const MAX_LISTENERS = 1000;
/** A socket that its process still has open counts as closed once this many scans in a row miss it. */
const MISSED_SCANS = 3;
/** A resolver's query socket looks like a UDP listener, but does not last. */
const UDP_SCANS = 3;
const EPHEMERAL_UDP_MS = 15_000;

type Bound = Omit<Socket, 'owners'>;

const keyOf = ({ inode, address }: SocketRow) => `${inode} ${address}`;

export const compareSockets = (a: Bound, b: Bound) =>
  comparePorts(a, b) || a.address.localeCompare(b.address) || (a.inode ?? 0) - (b.inode ?? 0);

/** The node's listeners, steadied against rows that the kernel skips and UDP sockets that come and go. */
export class ListenerRows {
  private last = new Map<string, SocketRow & { missed?: number }>();
  private udpSightings?: Map<number, { scans: number; since: number }>;

  constructor(
    private readonly root: string,
    private readonly catalog: Catalog,
    private readonly owners: SocketOwners,
  ) {}

  /** In the order in which they are worth keeping. Throws if no table can be read. */
  read(ephemeral: PortRange, unread: UnreadParts): { rows: SocketRow[]; omitted: number } {
    const rows: typeof this.last = this.readTables(unread);
    const missing = [...this.last].filter(([key, row]) => !rows.has(key) && !this.owners.released(row.inode));
    if (missing.length > 0 || !this.udpSightings) for (const [key, row] of this.readTables(unread)) rows.set(key, row);
    for (const [key, { missed = 0, ...row }] of missing) {
      if (!rows.has(key) && missed + 1 < MISSED_SCANS) rows.set(key, { ...row, missed: missed + 1 });
    }

    const lasting = this.withoutFleetingUdp([...rows.values()], ephemeral);
    const kept = this.byImportance(lasting).slice(0, MAX_LISTENERS);
    this.last = new Map(kept.map((row) => [keyOf(row), row]));
    return {
      rows: kept.map(({ protocol, address, port, inode }) => ({ protocol, address, port, inode })),
      omitted: lasting.length - kept.length,
    };
  }

  /**
   * Of sockets for which no holder was found, those that may simply have been closing. An exiting process's socket
   * outlasts its descriptors, so one that would count as the kernel's must show again in the next scan.
   */
  closingAmong(inodes: number[], { wait }: { wait: boolean }, unread: UnreadParts): Set<number> {
    const closed = new Set(inodes);
    if (closed.size > 0 && !wait) for (const { inode } of this.readTables(unread).values()) closed.delete(inode);
    for (const [key, { inode }] of this.last) if (closed.has(inode)) this.last.delete(key);
    return closed;
  }

  private readTables(unread: UnreadParts): Map<string, SocketRow> {
    const rows = new Map<string, SocketRow>();
    for (const protocol of PROTOCOLS) {
      unread.attempt(protocol, () => {
        const tables =
          protocol === 'sctp'
            ? [parseSctpListeners(readLinesIfPresent(`${this.root}/net/sctp/eps`))]
            : readSocketTables(this.root, protocol).map((lines) => parseListeners(lines, protocol, endianness()));
        for (const table of tables) for (const row of table) rows.set(keyOf(row), row);
      });
    }
    if (unread.reasonFor('tcp') && unread.reasonFor('udp')) {
      throw new Error(`Cannot read the socket tables: ${unread.reasonFor('tcp')}`);
    }
    return rows;
  }

  private withoutFleetingUdp(rows: SocketRow[], ephemeral: PortRange): SocketRow[] {
    const now = performance.now();
    const before = this.udpSightings;
    const sightings = (this.udpSightings = new Map());
    // The first scan cannot tell ages, and takes every socket as old.
    const unseen = before ? { scans: 0, since: now } : { scans: UDP_SCANS, since: -Infinity };
    return rows.filter((row) => {
      if (row.protocol !== 'udp') return true;
      const { scans, since } = before?.get(row.inode) ?? unseen;
      sightings.set(row.inode, { scans: scans + 1, since });
      if (inRange(row.port, ephemeral)) return scans + 1 >= UDP_SCANS && now - since >= EPHEMERAL_UDP_MS;
      return scans + 1 >= UDP_SCANS || this.catalog.onPort(row).length > 0;
    });
  }

  /** Catalog ports first; then one socket of every port before a second of any; then the lower port. */
  private byImportance(rows: SocketRow[]): SocketRow[] {
    const counts = new Map<string, number>();
    return rows
      .sort(compareSockets)
      .map((row) => {
        const nth = (counts.get(portKey(row)) ?? 0) + 1;
        counts.set(portKey(row), nth);
        return { row, nth, other: Number(this.catalog.onPort(row).length === 0) };
      })
      .sort((a, b) => a.other - b.other || a.nth - b.nth)
      .map(({ row }) => row);
  }
}
