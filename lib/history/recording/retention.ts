import { setImmediate as nextTurn } from 'node:timers/promises';
import { sql, type RawBuilder } from 'kysely';
import type { Engine } from '@/lib/history/database/engine';
import type { Lease } from '@/lib/history/database/lease';
import { OPEN, VERSION_TABLES, type Queries, type Tables } from '@/lib/history/database/tables';

/** Whatever the retention, since what an action deleted may be missed only much later. */
const ACTIONS_KEPT_MS = 365 * 86_400_000;
const BATCH_ROWS = 200;
const LONGEST_PERIOD_MS = 60_000;

/** Deletes what ended before the retained window, a little at a time. It never touches an incident. */
export class Retention {
  private sweeping?: Promise<void>;
  private dueAt = 0;
  private stopped = false;

  constructor(
    private readonly lease: Lease,
    private readonly engine: Engine,
    private readonly retentionMs: number,
    private readonly now: () => number,
  ) {}

  async sweepIfDue() {
    if (this.sweeping || performance.now() < this.dueAt) return;
    this.dueAt = performance.now() + Math.min(this.retentionMs / 5, LONGEST_PERIOD_MS);
    await (this.sweeping = this.sweep().finally(() => (this.sweeping = undefined)));
  }

  async stop() {
    this.stopped = true;
    await Promise.allSettled([this.sweeping]);
  }

  private async sweep() {
    const now = Math.floor(this.now());
    const cutoff = Math.floor(now - this.retentionMs);
    const ended = sql`ended_at <= ${cutoff} and ended_at < ${sql.lit(OPEN)}`;
    const pruned = await this.repeat(async (queries) => {
      let deleted = 0;
      for (const table of [...VERSION_TABLES, 'node_spans', 'nodes'] as const)
        deleted += await this.delete(queries, table, ended);
      // The last watch before the window stays, to tell since when a gap has lasted.
      const superseded = sql`began_at < (
        select max(began_at) from watches later where later.cluster_id = watches.cluster_id and later.began_at <= ${cutoff}
      )`;
      deleted += await this.delete(queries, 'watches', superseded);
      if (deleted)
        await queries.updateTable('clusters').set({ pruned_at: cutoff }).where('pruned_at', '<', cutoff).execute();
      return deleted;
    });

    const unused = sql`not exists (select 1 from node_rows where node_rows.pattern = patterns.pattern)`;
    if (pruned) await this.repeat((queries) => this.delete(queries, 'patterns', unused));
    await this.repeat(
      async (queries) =>
        (await this.delete(queries, 'actions', sql`created_at <= ${now - ACTIONS_KEPT_MS}`)) +
        (await this.delete(queries, 'silences', sql`expires_at <= ${now}`)) +
        (await this.delete(queries, 'imports', sql`created_at <= ${cutoff}`, 1)),
    );
  }

  /** Runs a batch until it deletes nothing, and tells whether it ever did. */
  private async repeat(batch: (queries: Queries) => Promise<number>): Promise<boolean> {
    let deleted = false;
    while (!this.stopped && (await this.lease.write(batch))) {
      deleted = true;
      await nextTurn();
    }
    return deleted;
  }

  private async delete(queries: Queries, name: keyof Tables, condition: RawBuilder<unknown>, limit = BATCH_ROWS) {
    const [table, id] = [sql.table(name), sql.raw(this.engine.rowId)];
    const { numAffectedRows } = await sql`
      delete from ${table} where ${id} in (select ${id} from ${table} where ${condition} limit ${limit})
    `.execute(queries);
    return Number(numAffectedRows);
  }
}
