import { existsSync } from 'node:fs';
import { sql } from 'kysely';
import { InputError } from '@/lib/model/input-error';
import { filesIn, prepareDataDir } from './data-dir';
import { unavailable } from './database';
import type { Engine } from './engine';
import { PostgresEngine } from './postgres';
import { SqliteEngine } from './sqlite';
import type { Queries, Tables } from './tables';

/** Rows for one statement, in an order that foreign keys allow. The type makes sure that no table is forgotten. */
const PAGE_ROWS: Record<Exclude<keyof Tables, 'portlight_format' | 'writer_lease'>, number> = {
  clusters: 1000,
  cluster_names: 1000,
  watches: 1000,
  nodes: 500,
  node_views: 500,
  node_rows: 1000,
  node_labels: 1000,
  node_spans: 1000,
  patterns: 200,
  findings: 500,
  services: 100,
  fault_counts: 1000,
  exposures: 1000,
  incidents: 1000,
  incident_contents: 1,
  notes: 200,
  silences: 100,
  imports: 1,
  notifications: 1,
  actions: 1000,
  incident_faults: 1,
  secrets: 1000,
};
const TABLES = Object.keys(PAGE_ROWS) as (keyof typeof PAGE_ROWS)[];

export type Progress = (table: string, rows: number) => void;

async function withDatabaseNamed<T>(engine: Engine, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`${unavailable(engine, error).message} Nothing was copied.`);
  }
}

async function refuseUnlessUnused(queries: Queries, { place, clock }: Engine) {
  await sql`lock table ${sql.join(['writer_lease', ...TABLES].map(sql.table))} in exclusive mode`.execute(queries);
  for (const table of TABLES) {
    if (
      await queries
        .selectFrom(table)
        .select(sql`1`.as('one'))
        .limit(1)
        .executeTakeFirst()
    ) {
      throw new InputError(`${place} already holds history in that database. Copy into an empty one.`);
    }
  }
  if (await queries.selectFrom('writer_lease').selectAll().where('expires_at', '>', clock).executeTakeFirst()) {
    throw new InputError(`A Portlight server is writing to ${place}. Stop it first.`);
  }
}

async function copyTables(source: Engine, from: Queries, to: Queries, onProgress: Progress) {
  for (const table of TABLES) {
    const all = from
      .selectFrom(table)
      .selectAll()
      .select(sql<number>`rowid`.as('rowid'))
      .orderBy('rowid')
      .limit(PAGE_ROWS[table]);
    let copied = 0;
    for (let after = 0; ;) {
      const page = await withDatabaseNamed(source, () => all.where(sql`rowid`, '>', after).execute());
      if (page.length === 0) break;
      await to
        .insertInto(table)
        .values(page.map(({ rowid, ...row }) => row))
        .execute();
      copied += page.length;
      after = page.at(-1)!.rowid;
    }
    // Without statistics, the first queries would be planned as for an empty table.
    await sql`analyze ${sql.table(table)}`.execute(to);
    onProgress(table, copied);
  }
  // The terms were those of the source's lease.
  await to.updateTable('watches').set({ term: null }).execute();
}

/** Copies everything in one transaction, so that the target ends up whole or empty. */
export async function copyHistory(dataDir: string, databaseUrl: string, onProgress: Progress = () => {}) {
  const { database } = filesIn(dataDir);
  if (!existsSync(database)) throw new InputError(`There is no history in ${dataDir}: ${database} does not exist.`);
  const target = new PostgresEngine(databaseUrl);
  const source = new SqliteEngine(prepareDataDir(dataDir));
  try {
    await withDatabaseNamed(source, async () => {
      if (!(await source.mayTakeLease()))
        throw new InputError(`A Portlight server is using ${dataDir}. Stop it first.`);
      await source.prepare();
    });
    await withDatabaseNamed(target, async () => {
      await target.prepare();
      await target.transaction(async (to) => {
        await refuseUnlessUnused(to, target);
        await source.queries.transaction().execute((from) => copyTables(source, from, to, onProgress));
      });
    });
  } finally {
    await Promise.all([source.close(), target.close()]);
  }
}
