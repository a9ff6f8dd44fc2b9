import { setImmediate as nextTurn } from 'node:timers/promises';
import { FINDING_KINDS } from '@/lib/model/finding';
import { toTime } from '@/lib/model/primitives';
import type { FleetTimeline } from '@/lib/model/timeline';
import { fleetChanges } from './fleet-changes';
import { describeRange, type StoredCluster } from './gaps';
import type { FaultCounts } from '@/lib/history/database/stored-shapes';
import { OPEN, WHOLE_CLUSTER } from '@/lib/history/database/tables';

export const MAX_POINTS = 1000;
const PAGE_ROWS = 5000;

type Point = { at: number; nodes: FaultCounts };

async function* exactPoints({ queries, id }: StoredCluster, from: number, to: number): AsyncGenerator<Point[]> {
  for (let after = from; after <= to && after < OPEN; await nextTurn()) {
    const page = await queries
      .selectFrom('fault_counts')
      .select(['began_at', 'ended_at', 'value'])
      .where('cluster_id', '=', id)
      .where('subject', '=', WHOLE_CLUSTER)
      .where('ended_at', '>', after)
      .orderBy('ended_at')
      .limit(PAGE_ROWS)
      .execute();
    yield page
      .filter(({ began_at }) => began_at <= to)
      .map(({ began_at, value }) => ({ at: Math.max(began_at, from), nodes: JSON.parse(value) }));
    after = page.at(-1)?.ended_at ?? OPEN;
  }
}

function peak(a: FaultCounts, b: FaultCounts): FaultCounts {
  const highest = { ...a };
  for (const kind of FINDING_KINDS) if ((b[kind] ?? 0) > (a[kind] ?? 0)) highest[kind] = b[kind];
  return highest;
}

/**
 * Too many points become two for each slice of the range: its peak, so that no spike is lost, and its last value, so
 * that the peak does not linger over the quiet that follows.
 */
export async function fleetTimeline(cluster: StoredCluster, from: number, to: number): Promise<FleetTimeline> {
  const width = (to - from + 1) / (MAX_POINTS / 2);
  const exact: Point[] = [];
  const slices = new Map<number, [peak: Point, last?: Point]>();
  for await (const page of exactPoints(cluster, from, to)) {
    for (const point of page) {
      if (exact.length <= MAX_POINTS) exact.push(point);
      const index = Math.floor((point.at - from) / width);
      const first = slices.get(index)?.[0];
      slices.set(index, first ? [{ at: first.at, nodes: peak(first.nodes, point.nodes) }, point] : [point]);
    }
  }
  const points = exact.length <= MAX_POINTS ? exact : ([...slices.values()].flat() as Point[]);
  return {
    ...(await describeRange(cluster, from, to)),
    ...(await fleetChanges(cluster, from, to)),
    points: points.map(({ at, nodes }) => ({ at: toTime(at), nodes })),
  };
}
