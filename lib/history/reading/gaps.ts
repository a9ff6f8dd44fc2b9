import { toTime } from '@/lib/model/primitives';
import type { Gap } from '@/lib/model/timeline';
import { OPEN, type Queries } from '@/lib/history/database/tables';

/** A stored cluster, as a reader sees it. */
export type StoredCluster = { queries: Queries; id: number; earliest?: number; liveTerm?: number };

export const MAX_GAPS = 1000;

export const toSpan = (from: number, to: number) => ({ from: toTime(from), to: to === OPEN ? null : toTime(to) });

/** The spans that overlap a range and lie between watches, or after the last. */
export async function unwatched({ queries, id, liveTerm }: StoredCluster, from: number, to: number) {
  const watches = await queries
    .selectFrom('watches')
    .select(['began_at', 'ended_at', 'term'])
    .select((outer) =>
      outer
        .selectFrom('watches as later')
        .select(({ fn }) => fn.min('later.began_at').as('began_at'))
        .where('later.cluster_id', '=', id)
        .whereRef('later.began_at', '>', 'watches.began_at')
        .as('resumed_at'),
    )
    .where('cluster_id', '=', id)
    .where('began_at', '<=', to)
    .orderBy('began_at', 'desc')
    .limit(from === to ? 1 : MAX_GAPS)
    .execute();
  const gaps = watches
    .filter(({ term, resumed_at }) => resumed_at !== null || term !== liveTerm)
    .map(({ ended_at, resumed_at }) => ({ from: ended_at, to: resumed_at ?? OPEN }))
    .filter((gap) => gap.from < gap.to && gap.from <= to && gap.to > from)
    .reverse();
  // The time before the watches that were read holds more gaps, so all of it is unknown.
  const oldest = watches[MAX_GAPS - 1]?.began_at ?? from;
  return oldest > from ? [{ from, to: oldest }, ...gaps] : gaps;
}

export const unwatchedSince = async (cluster: StoredCluster, at: number) => (await unwatched(cluster, at, at))[0]?.from;

/** The fields that the node's and the fleet's timelines share. */
export async function describeRange(cluster: StoredCluster, from: number, to: number) {
  const gaps = await unwatched(cluster, from, to);
  return {
    from: toTime(from),
    to: toTime(to),
    earliest: cluster.earliest === undefined ? undefined : toTime(cluster.earliest),
    gaps: gaps.map((gap): Gap => ({ ...toSpan(gap.from, gap.to), cause: 'server' })),
  };
}
