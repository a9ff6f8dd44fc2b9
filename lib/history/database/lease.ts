import { sql } from 'kysely';
import type { Database } from './database';
import { randomId } from './encoding';
import { FORMAT, knownFormat } from './format';
import { HistoryUnavailable } from '@/lib/history/history';
import type { Queries } from './tables';

export class LeaseLost extends HistoryUnavailable {}

/**
 * The right to write history. Every transaction under it first renews the lease's row and so holds its lock: nobody can
 * take over during the transaction, and once somebody has, the transaction fails. The term goes up with each takeover.
 */
export class Lease {
  term?: number;
  private readonly holder = randomId();

  constructor(readonly database: Database) {}

  /** Begins a new term, unless another process writes. */
  async acquire(): Promise<boolean> {
    const { engine } = this.database;
    const seen = await this.database.read(async (queries) => {
      await knownFormat(queries, engine.place);
      const lease = await this.current(queries);
      return (await engine.mayTakeLease(lease.expired || lease.holder === this.holder)) ? lease : undefined;
    });
    if (!seen) return false;
    const { numUpdatedRows } = await this.database.write((queries) =>
      queries
        .updateTable('writer_lease')
        .set({ holder: this.holder, term: seen.term + 1, expires_at: this.expiry() })
        .where('term', '=', seen.term)
        .where('expires_at', '=', seen.expires_at)
        .executeTakeFirst(),
    );
    if (numUpdatedRows) this.term = seen.term + 1;
    return this.term !== undefined;
  }

  write<T>(work: (queries: Queries) => Promise<T>): Promise<T> {
    return this.database.write(async (queries) => {
      const { numUpdatedRows } = await queries
        .updateTable('writer_lease')
        .set({ expires_at: this.expiry() })
        .where('holder', '=', this.holder)
        .where('term', '=', this.term ?? -1)
        .where('expires_at', '>', this.database.engine.clock)
        .where(queries.selectFrom('portlight_format').select('version'), '=', FORMAT)
        .executeTakeFirst();
      if (!numUpdatedRows) throw new LeaseLost('The lease on writing history has run out.');
      return work(queries);
    });
  }

  /** Lets another replica take over at once. */
  async release() {
    await this.write((queries) => queries.updateTable('writer_lease').set({ expires_at: 0 }).execute());
    this.term = undefined;
  }

  /** The term in which some process, this or another, is writing right now. */
  async liveTerm(queries: Queries): Promise<number | undefined> {
    const { holder, term, expired } = await this.current(queries);
    return expired || (holder === this.holder && term !== this.term) ? undefined : term;
  }

  private async current(queries: Queries) {
    const { now, ...lease } = await queries
      .selectFrom('writer_lease')
      .selectAll()
      .select(this.database.engine.clock.as('now'))
      .executeTakeFirstOrThrow();
    return { ...lease, expired: lease.expires_at <= now };
  }

  private expiry() {
    const { clock, leaseMs } = this.database.engine;
    return sql<number>`${clock} + ${leaseMs}`;
  }
}
