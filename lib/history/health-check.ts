import { sql } from 'kysely';
import ms from 'ms';
import { toTime } from '@/lib/model/primitives';
import type { Database } from './database/database';
import { HistoryDamaged } from './database/engine';
import { VERSION_TABLES, type Queries, type Tables } from './database/tables';

const CHECK_MS = 3000;
/** Replicas' clocks differ a little, and so little is soon caught up. */
const CLOCK_SLACK_MS = ms('1m');

/** Users' records are few, so each of their rows is visited. The column is one that no index holds. */
const RECORDS = {
  silences: 'value',
  incidents: 'about',
  incident_contents: 'value',
  incident_faults: 'value',
  notes: 'value',
  imports: 'about',
  notifications: 'value',
  secrets: 'value',
} satisfies Partial<Record<keyof Tables, string>>;
const LARGE = [...VERSION_TABLES, 'nodes', 'node_spans', 'patterns', 'actions'] satisfies (keyof Tables)[];

const PROBES = [
  ...Object.entries(RECORDS).map(([table, column]) => ({
    table,
    query: sql`select count(${sql.ref(column)}) from ${sql.table(table)}`,
  })),
  ...LARGE.map((table) => ({ table, query: sql`select 1 from ${sql.table(table)} limit 1` })),
];

/**
 * Finds what goes wrong while the writer's transactions succeed: a table that it never touches is damaged, or the clock is
 * behind the records. Damage that a request has met counts until the same reading succeeds.
 */
export class HealthCheck {
  reason?: string;
  private met?: { error: HistoryDamaged; again?: (queries: Queries) => Promise<unknown> };
  private timer?: NodeJS.Timeout;
  private checking?: Promise<void>;
  private stopped = false;

  constructor(
    private readonly database: Database,
    private readonly now: () => number,
    private readonly onChange: (damage?: HistoryDamaged) => void,
    private readonly periodMs = CHECK_MS,
  ) {
    database.onDamage = (error, again) => {
      this.met ??= { error, again };
      if (!this.reason) this.set(error);
    };
  }

  start() {
    const next = () => {
      if (!this.stopped) this.timer = setTimeout(() => this.start(), this.periodMs).unref();
    };
    this.checking = this.check().finally(next);
  }

  async stop() {
    this.stopped = true;
    clearTimeout(this.timer);
    await this.checking;
  }

  private async check() {
    const { database, met } = this;
    try {
      database.engine.checkFiles();
      for (const { table, query } of PROBES)
        if (!this.stopped) await database.attempt((queries) => query.execute(queries), table);
      await database.attempt((queries) => this.checkClock(queries));
      if (met?.again) await database.attempt(met.again);
      // A write cannot be tried again. Broken pages do not heal, and the probes find what else it may have met.
      else if (met?.error.lasts) throw met.error;
      if (this.met !== met || this.stopped) return;
      this.met = undefined;
      this.set(undefined);
    } catch (error) {
      // An outage says nothing of damage, and the writer reports it.
      if (error instanceof HistoryDamaged) this.set(error);
    }
  }

  private async checkClock(queries: Queries) {
    const { latest } = await queries
      .selectFrom('watches')
      .select(({ fn }) => fn.max<number | null>('ended_at').as('latest'))
      .executeTakeFirstOrThrow();
    if (latest === null || latest <= this.now() + CLOCK_SLACK_MS) return;
    // Rounded, since each change moves it by a millisecond.
    const until = toTime(Math.ceil(latest / CLOCK_SLACK_MS) * CLOCK_SLACK_MS);
    throw new HistoryDamaged(
      `This server's clock is behind history, which reaches to ${until}, so new changes will not show before then. ` +
        'Correct the clock. If it is right now and was ahead before, run portlight rewind-history.',
    );
  }

  private set(damage: HistoryDamaged | undefined) {
    if (damage?.message === this.reason) return;
    this.reason = damage?.message;
    this.onChange(damage);
  }
}
