import { existsSync } from 'node:fs';
import { InputError, messageOf } from '@/lib/model/input-error';
import { filesIn } from './database/data-dir';
import { Database } from './database/database';
import { PostgresEngine } from './database/postgres';
import { rewind } from './database/rewind';
import { SqliteEngine } from './database/sqlite';

/** Drops what a history holds of the future, and gives how many records that was. Servers may be running. */
export async function rewindHistory(
  { dataDir = '', databaseUrl }: { dataDir?: string; databaseUrl?: string },
  now = Date.now,
) {
  const files = filesIn(dataDir);
  if (!databaseUrl && !existsSync(files.database))
    throw new InputError(`There is no history in ${dataDir}: ${files.database} does not exist.`);
  const engine = databaseUrl ? new PostgresEngine(databaseUrl) : new SqliteEngine(files);
  try {
    return await new Database(engine).write((queries) => rewind(queries, now()));
  } catch (error) {
    throw new InputError(`${messageOf(error)} Nothing was changed.`);
  } finally {
    await engine.close();
  }
}
