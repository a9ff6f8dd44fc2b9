import { InputError } from '@/lib/model/input-error';
import { prepareDataDir } from './database/data-dir';
import { Database, unavailable } from './database/database';
import type { History } from './history';
import { importStore } from './stores/imports';
import { incidentStore } from './stores/incidents';
import { Lease } from './database/lease';
import { namedValues } from './stores/named-values';
import { notificationStore } from './stores/notifications';
import { PostgresEngine } from './database/postgres';
import { historyReader } from './reading/reader';
import { Retention } from './recording/retention';
import { silenceStore } from './stores/silences';
import { SqliteEngine } from './database/sqlite';
import { Writer } from './recording/writer';

export type HistoryOptions = {
  dataDir?: string;
  /** Takes the place of `dataDir`. With neither, history is kept in memory. */
  databaseUrl?: string;
  retentionMs: number;
  now?: () => number;
  onError?(error: unknown): void;
};

/** Throws an InputError where only the user can help. A database that is merely down or locked gives a paused History. */
export async function openHistory(options: HistoryOptions): Promise<History> {
  const { dataDir, databaseUrl, retentionMs, now: clock = Date.now, onError = () => {} } = options;
  const now = () => Math.floor(clock());
  const windowStart = () => Math.floor(now() - retentionMs);
  const engine = databaseUrl
    ? new PostgresEngine(databaseUrl)
    : new SqliteEngine(dataDir === undefined ? undefined : prepareDataDir(dataDir));
  const database = new Database(engine);
  const failure = await database.prepare().catch(async (error: unknown) => {
    if (!(error instanceof InputError)) return unavailable(engine, error);
    await engine.close();
    throw error;
  });

  const lease = new Lease(database);
  const writer = new Writer(lease, new Retention(lease, engine, retentionMs, now), now, onError);
  await writer.start(failure);
  let closing: Promise<void> | undefined;

  return {
    status: () => ({ ...writer.status(), retentionMs }),
    isWriter: () => writer.holdsLease,
    track: (cluster, live) => writer.track(cluster, live),
    flush: (upTo) => writer.flush(upTo),
    close: () => (closing ??= writer.close().then(() => engine.close())),
    ...historyReader(database, lease, windowStart),
    ...namedValues(database),
    incidents: incidentStore(database, now),
    silences: silenceStore(database, now),
    notifications: notificationStore(database, lease),
    imports: importStore(database, windowStart),
  };
}
