import { setImmediate as nextTurn } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { afterAll, beforeAll, describe, onTestFinished } from 'vitest';
import { lacks } from '@/e2e/lab/needs';
import { scratchFolder } from '@/e2e/lab/tether';
import { filesIn } from '@/lib/history/database/data-dir';
import { openHistory, type HistoryOptions } from '@/lib/history/open';
import { START } from '@/lib/history/records.fixture';
import { queryPostgres, startPostgres, type Postgres } from './server';

const MONTH_MS = 30 * 24 * 3600 * 1000;

/** One test's database, with a clock that the test moves. */
export class Store {
  now = START;

  constructor(readonly place: { dataDir: string; databaseUrl?: undefined } | { databaseUrl: string }) {}

  async open(options: Partial<HistoryOptions> = {}) {
    const history = await openHistory({ ...this.place, retentionMs: MONTH_MS, now: () => this.now, ...options });
    onTestFinished(() => history.close());
    return history;
  }

  /** Sets the clock to some seconds after START, and gives that time. */
  at(seconds: number) {
    return (this.now = START + seconds * 1000);
  }

  async query(text: string): Promise<Record<string, unknown>[]> {
    if (this.place.databaseUrl !== undefined) return queryPostgres(this.place.databaseUrl, text);
    // Lets a transaction of this same process end: it could not while this connection waits for its lock.
    await nextTurn();
    const database = new Sqlite(filesIn(this.place.dataDir).database, { timeout: 1000 });
    try {
      const statement = database.prepare<[], Record<string, unknown>>(text);
      if (statement.reader) return statement.all();
      statement.run();
      return [];
    } finally {
      database.close();
    }
  }

  async count(table: string) {
    return Number((await this.query(`select count(*) as count from ${table}`))[0]!.count);
  }
}

export function sqliteStore() {
  const folder = scratchFolder('history');
  onTestFinished(folder.remove);
  return new Store({ dataDir: folder.path }) as Store & { place: { dataDir: string } };
}

export async function postgresStore(postgres: Postgres) {
  const databaseUrl = postgres.url(await postgres.createDatabase());
  return new Store({ databaseUrl }) as Store & { place: { databaseUrl: string } };
}

/** Declares tests that share one PostgreSQL server. */
export function withPostgres(name: string, declare: (server: () => Postgres) => void) {
  describe.skipIf(lacks('postgres', 'initdb'))(name, () => {
    let postgres: Postgres;
    beforeAll(async () => void (postgres = await startPostgres()));
    afterAll(() => postgres?.stop());
    declare(() => postgres);
  });
}

/** Declares the same tests for each of the two databases. */
export function eachStore(declare: (newStore: () => Promise<Store>) => void) {
  describe('SQLite', () => declare(async () => sqliteStore()));
  withPostgres('PostgreSQL', (server) => declare(() => postgresStore(server())));
}
