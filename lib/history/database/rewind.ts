import { sql } from 'kysely';
import { pack, unpack } from './encoding';
import type { Span } from './stored-shapes';
import { OPEN, VERSION_TABLES, type Queries } from './tables';

async function rewindSpans(queries: Queries, now: number) {
  await queries.deleteFrom('node_spans').where('began_at', '>=', now).execute();
  await queries.updateTable('node_spans').set({ ended_at: now }).where('ended_at', '>', now).execute();
  await queries.deleteFrom('nodes').where('began_at', '>', now).execute();
  await queries.updateTable('nodes').set({ ended_at: OPEN }).where('ended_at', '>', now).execute();

  const nodes = await queries.selectFrom('nodes').selectAll().where('ended_at', '=', OPEN).execute();
  for (const { cluster_id, subject, open_spans } of nodes) {
    const spans = unpack<Span[]>(open_spans);
    // The writer begins them again, if they still last.
    const kept = spans.filter(({ from, mark }) => from <= now && !(mark.type === 'event' && mark.seenAt > now));
    if (kept.length === spans.length) continue;
    await queries
      .updateTable('nodes')
      .set({ open_spans: pack(JSON.stringify(kept)) })
      .where('cluster_id', '=', cluster_id)
      .where('subject', '=', subject)
      .execute();
  }
}

/**
 * Drops the changes that are dated after `now`, as a clock that was ahead leaves them, and gives how many records that was.
 * The time since the last change before them becomes a gap. A server that is running goes on from its live state.
 */
export async function rewind(queries: Queries, now: number): Promise<number> {
  // First, since it waits for the writer's transaction and then keeps the writer out.
  await queries.updateTable('writer_lease').set({ expires_at: 0 }).execute();
  let dropped = 0;
  for (const table of VERSION_TABLES) {
    const { numDeletedRows } = await queries.deleteFrom(table).where('began_at', '>', now).executeTakeFirstOrThrow();
    dropped += Number(numDeletedRows);
    await queries
      .updateTable(table)
      .set({ ended_at: OPEN })
      .where('ended_at', '>', now)
      .where('ended_at', '<', OPEN)
      .execute();
  }
  await rewindSpans(queries, now);

  await queries.deleteFrom('watches').where('began_at', '>', now).execute();
  const lastChange = sql<number>`coalesce((
    select max(began_at) from node_views where node_views.cluster_id = watches.cluster_id and node_views.began_at > watches.began_at
  ), watches.began_at)`;
  await queries.updateTable('watches').set({ ended_at: lastChange, term: null }).where('ended_at', '>', now).execute();
  for (const column of ['changed_at', 'pruned_at'] as const)
    await queries.updateTable('clusters').set(column, now).where(column, '>', now).execute();
  return dropped;
}
