import type { Catalog } from '@/lib/catalog/catalog';
import type { SocketRow } from '@/lib/linux/proc/net-tcp';
import { inRange, type PortRange } from '@/lib/model/port';

/** A resolver's query socket looks like a UDP listener, but does not last. */
const UDP_SCANS = 3;
const EPHEMERAL_UDP_MS = 15_000;
/** A TCP listener that closes sooner is short-lived. */
const SHORT_MS = 60_000;
/** This many ports with a short-lived listener in a minute are churn. A person restarting a server does not get there. */
const CHURN = { ephemeral: 3, other: 30 };

type Sighting = { row: SocketRow; scans: number; since: number; shown: boolean };

/** Holds back sockets that will probably be gone in a moment, each of which would cost two writes of the table. */
export class ShortLivedFilter {
  private sightings?: Map<number, Sighting>;
  /** By port: when its last short-lived TCP listener closed. */
  private readonly closedAt = new Map<number, number>();

  constructor(private readonly catalog: Catalog) {}

  /** Call it once a scan, with every row. */
  lasting(rows: SocketRow[], ephemeral: PortRange): SocketRow[] {
    const now = performance.now();
    const before = this.sightings;
    const sightings = (this.sightings = new Map<number, Sighting>());
    for (const row of rows) {
      // The first scan cannot tell ages, and takes every socket as old.
      const seen = before?.get(row.inode) ?? { row, scans: 0, since: before ? now : -Infinity, shown: !before };
      seen.scans++;
      sightings.set(row.inode, seen);
    }
    for (const [inode, { row, since }] of before ?? []) {
      if (row.protocol === 'tcp' && !sightings.has(inode) && now - since < SHORT_MS) this.closedAt.set(row.port, now);
    }
    const closed = { ephemeral: 0, other: 0 };
    const rangeOf = (port: number) => (inRange(port, ephemeral) ? 'ephemeral' : 'other');
    for (const [port, at] of this.closedAt) {
      if (now - at < SHORT_MS) closed[rangeOf(port)]++;
      else this.closedAt.delete(port);
    }

    const isLasting = ({ row, scans, since }: Sighting) => {
      const range = rangeOf(row.port);
      if (row.protocol === 'udp' && range === 'ephemeral') return scans >= UDP_SCANS && now - since >= EPHEMERAL_UDP_MS;
      // Among hundreds of random ports, one is a catalog port every few minutes.
      if (this.catalog.onPort(row).length > 0) return range === 'other' || closed[range] < CHURN[range] || scans > 1;
      if (row.protocol === 'udp') return scans >= UDP_SCANS;
      return closed[range] < CHURN[range] || now - since >= SHORT_MS;
    };
    return rows.filter(({ inode }) => {
      const seen = sightings.get(inode)!;
      return (seen.shown ||= isLasting(seen));
    });
  }
}
