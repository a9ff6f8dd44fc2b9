import { sql } from 'kysely';
import type { StoredChange } from '@/lib/history/database/stored-shapes';
import { FLEET_CHANGES } from '@/lib/history/database/tables';
import { toTime } from '@/lib/model/primitives';
import type { FleetTimeline } from '@/lib/model/timeline';
import type { StoredCluster } from './gaps';

const SLICES = 40;
const MOST_ROWS = 2000;

type Run = { value: string; first: number; last: number; count: number };

/** The same change on many nodes is one entry, until it pauses for longer than a slice of the range. */
export async function fleetChanges(
  { queries, id }: StoredCluster,
  from: number,
  to: number,
): Promise<Pick<FleetTimeline, 'changes' | 'truncated'>> {
  const width = Math.ceil((to - from + 1) / SLICES);
  const rows = await queries
    .selectFrom('node_spans')
    .select(({ fn }) => [
      'value',
      fn.min('ended_at').as('first'),
      fn.max('ended_at').as('last'),
      fn.countAll<number>().as('count'),
    ])
    .where('cluster_id', '=', id)
    .where('subject', '=', FLEET_CHANGES)
    .where('ended_at', '>=', from)
    .where('ended_at', '<=', to)
    .groupBy(['value', sql`ended_at / ${sql.lit(width)}`])
    .orderBy('first', 'desc')
    .orderBy('value', 'desc')
    .limit(MOST_ROWS + 1)
    .execute();

  const runs: Run[] = [];
  const latest = new Map<string, Run>();
  for (const row of rows.slice(0, MOST_ROWS).reverse()) {
    const run = latest.get(row.value);
    if (run && row.first - run.last <= width) Object.assign(run, { last: row.last, count: run.count + row.count });
    else runs.push(latest.set(row.value, row).get(row.value)!);
  }
  const changes = runs.map(({ value, first, last, count }) => ({
    ...(JSON.parse(value) as StoredChange),
    from: toTime(first),
    to: toTime(last),
    count,
  }));
  return { ...(changes.length > 0 && { changes }), ...(rows.length > MOST_ROWS && { truncated: true }) };
}
