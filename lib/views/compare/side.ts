import type { Catalog } from '@/lib/catalog/catalog';
import type { ComparedSide } from '@/lib/model/compare';
import { someOf } from '@/lib/model/count';
import type { NodeRow } from '@/lib/model/matrix';
import { compareNames } from '@/lib/model/names';
import { Refusal } from '@/lib/model/refusal';
import { selectRows, type RowFilter } from '@/lib/views/selection';
import type { Snapshot } from '@/lib/views/snapshot';

/** A cluster at one moment, or one pool or node of it. */
export type SideChoice = {
  cluster: string;
  snapshot: Snapshot;
  /** A node that a capture lacks may still exist, while one that a watched cluster lacks is gone. */
  captured: boolean;
  node?: string;
  pool?: string;
};
export type Side = SideChoice & { rows: NodeRow[]; about: ComparedSide };
export type CompareOptions = RowFilter & { catalog: Catalog; names?: number };

export async function chooseSide(choice: SideChoice, filter: RowFilter): Promise<Side> {
  const { cluster, snapshot, node, pool } = choice;
  const { past, asOf } = snapshot.moment;
  const pools = [...new Set(snapshot.rows.map((row) => row.pool))].sort(compareNames);
  const lacks = (what: string) => `${cluster} ${past ? 'had' : 'has'} no ${what}${past ? ` at ${asOf}` : ''}.`;
  if (node && !snapshot.rows.some(({ name }) => name === node))
    throw new Refusal('not-found', lacks(`node named "${node}"`));
  if (pool && !pools.includes(pool))
    throw new Refusal('not-found', `${lacks(`pool named "${pool}"`)} Its pools are: ${someOf(pools, 30)}.`);

  const rows = (await selectRows(snapshot, filter)).filter(
    (row) => row.sight !== 'not-covered' && (!node || row.name === node) && (!pool || row.pool === pool),
  );
  return { ...choice, rows, about: { ...snapshot.moment, cluster, node, pool, nodeCount: rows.length, pools } };
}

/** A node against its own pool, or a pool against its cluster, means against the rest of it. */
export function withoutOverlap(before: Side, after: Side): [Side, Side] {
  if (before.snapshot.rows !== after.snapshot.rows || before.rows.length === after.rows.length) return [before, after];
  const without = (side: Side, other: Side): Side => {
    const taken = new Set(other.rows);
    const rows = side.rows.filter((row) => !taken.has(row));
    return { ...side, rows, about: { ...side.about, nodeCount: rows.length } };
  };
  return before.rows.length > after.rows.length ? [without(before, after), after] : [before, without(after, before)];
}
