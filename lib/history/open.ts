import type { HistoryStatus } from '@/lib/model/cluster';
import { InputError } from '@/lib/model/input-error';
import { prepareDataDir } from './database/data-dir';
import { Database, unavailable } from './database/database';
import { HealthCheck } from './health-check';
import type { History } from './history';
import { actionStore } from './stores/actions';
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
import { steadyClock } from './steady-clock';
import { Writer } from './recording/writer';

export type HistoryOptions = {
  dataDir?: string;
  /** Takes the place of `dataDir`. With neither, history is kept in memory. */
  databaseUrl?: string;
  retentionMs: number;
  now?: () => number;
  /** How often the database's health is checked. */
  checkMs?: number;
  onError?(error: unknown): void;
  onWarning?(message: string): void;
};

/** Throws an InputError where only the user can help. A database that is merely down or locked gives a paused History. */
export async function openHistory(options: HistoryOptions): Promise<History> {
  const { dataDir, databaseUrl, retentionMs, checkMs, onError = () => {}, onWarning = () => {} } = options;
  const systemClock = steadyClock(onWarning);
  const clock = options.now ?? systemClock;
  const now = () => Math.floor(clock());
  const windowStart = () => Math.floor(now() - retentionMs);
  const engine = databaseUrl
    ? new PostgresEngine(databaseUrl)
    : new SqliteEngine(dataDir === undefined ? undefined : prepareDataDir(dataDir), systemClock);
  const database = new Database(engine);
  const failure = await database.prepare().catch(async (error: unknown) => {
    if (!(error instanceof InputError)) return unavailable(engine, error);
    await engine.close();
    throw error;
  });

  const lease = new Lease(database);
  const tellResumed = () => status().state !== 'paused' && onWarning('History is recording again.');
  const health = new HealthCheck(database, now, (problem) => (problem ? onError(problem) : tellResumed()), checkMs);
  const writer = new Writer(lease, new Retention(lease, engine, retentionMs, now), now, onError, tellResumed);

  function status(): HistoryStatus {
    const { reason } = health;
    const writing = writer.status();
    if (!reason) return { ...writing, retentionMs };
    return { state: 'paused', reason, partly: writing.state !== 'paused' || undefined, retentionMs };
  }

  await writer.start(failure);
  health.start();
  let closing: Promise<void> | undefined;

  return {
    now,
    status,
    isWriter: () => writer.holdsLease,
    track: (cluster, live) => writer.track(cluster, live),
    flush: (upTo) => writer.flush(upTo),
    close: () => (closing ??= Promise.all([health.stop(), writer.close()]).then(() => engine.close())),
    ...historyReader(database, lease, windowStart),
    ...namedValues(database),
    incidents: incidentStore(database, now),
    silences: silenceStore(database, now),
    notifications: notificationStore(database, lease),
    actions: actionStore(database, now),
    imports: importStore(database, windowStart),
  };
}
