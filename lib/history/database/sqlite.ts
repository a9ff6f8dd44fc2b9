import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { Kysely, sql, SqliteDialect } from 'kysely';
import { InputError, messageOf } from '@/lib/model/input-error';
import { errorCode, HistoryDamaged, type Engine } from './engine';
import { knownFormat, migrate } from './format';
import type { Queries, Tables } from './tables';

/** SQLite's own wait for a lock blocks the event loop, so it is short, and is retried on a timer. */
const BUSY_TIMEOUT_MS = 5;
const LOCK_TIMEOUT_MS = 2000;

const isBusy = (error: unknown) => errorCode(error).startsWith('SQLITE_BUSY');

const inodeOf = (file: string) => statSync(file, { bigint: true, throwIfNoEntry: false })?.ino;

function connect(file: string, options?: Sqlite.Options): Queries {
  const database = async () => new Sqlite(file, { timeout: BUSY_TIMEOUT_MS, ...options });
  return new Kysely<Tables>({ dialect: new SqliteDialect({ database }) });
}

async function retryWhileLocked<T>(attempt: () => Promise<T>): Promise<T> {
  for (const deadline = performance.now() + LOCK_TIMEOUT_MS; ; await sleep(20 + Math.random() * 40)) {
    try {
      return await attempt();
    } catch (error) {
      if (!isBusy(error) || performance.now() > deadline) throw error;
    }
  }
}

export class SqliteEngine implements Engine {
  readonly queries: Queries;
  readonly place: string;
  readonly blobType = 'blob';
  readonly rowId = 'rowid';
  /** It runs out only if the process is suspended, which then shows as a gap. */
  readonly leaseMs = 30_000;
  private lock?: Sqlite.Database;
  /** The files that are open, by path. */
  private readonly inodes = new Map<string, bigint | undefined>();

  /** Without files, the database is in memory. */
  constructor(
    private readonly files?: { database: string; lock: string },
    private readonly now = Date.now,
  ) {
    this.place = files?.database ?? ':memory:';
    this.queries = connect(this.place);
  }

  get clock() {
    return sql.val(this.now());
  }

  async prepare() {
    try {
      if (this.files) await this.inspect(this.files.database);
      for (const pragma of [
        'page_size = 8192',
        'journal_mode = wal',
        'synchronous = full',
        'journal_size_limit = 16777216',
      ]) {
        await retryWhileLocked(() => sql.raw(`pragma ${pragma}`).execute(this.queries));
      }
      await this.transaction(async (queries) => migrate(queries, this, await this.storedFormat(queries)));
      for (const file of this.files ? [this.place, `${this.place}-wal`] : []) this.inodes.set(file, inodeOf(file));
    } catch (error) {
      if (!/^SQLITE_(NOTADB|CORRUPT|CANTOPEN|READONLY$)/.test(errorCode(error))) throw error;
      throw new InputError(
        `${this.place} cannot be used as history (${messageOf(error)}). Restore it from a backup, or move it away to start afresh.`,
      );
    }
  }

  async transaction<T>(work: (queries: Queries) => Promise<T>) {
    this.checkFiles();
    const result = await retryWhileLocked(() => this.queries.transaction().execute(work));
    this.checkFiles();
    return result;
  }

  /** SQLite goes on writing to a file that was deleted, and reports success. */
  checkFiles() {
    for (const [file, inode] of this.inodes) {
      if (inodeOf(file) === inode) continue;
      throw new HistoryDamaged(
        `${file} was removed or replaced while Portlight was running. Move it back, or export the incidents that you need and then restart Portlight.`,
      );
    }
  }

  /** The kernel frees a file lock when its holder dies, so a restart need not wait for the lease to run out. */
  async mayTakeLease() {
    if (!this.files) return true;
    this.lock ??= new Sqlite(this.files.lock, { timeout: 0 });
    try {
      if (!this.lock.inTransaction) this.lock.exec('pragma journal_mode = memory; begin exclusive');
      return true;
    } catch (error) {
      if (isBusy(error)) return false;
      throw error;
    }
  }

  async close() {
    await this.queries.destroy();
    this.lock?.close();
  }

  /** Read-only, since even closing a writable connection would checkpoint a leftover WAL into what may be another program's file. */
  private async inspect(file: string) {
    const queries = connect(file, { readonly: true });
    try {
      await retryWhileLocked(() => this.storedFormat(queries));
    } catch (error) {
      // A first start was killed half-way, and only a writable connection can roll that back.
      if (errorCode(error) !== 'SQLITE_READONLY_ROLLBACK') throw error;
    } finally {
      await queries.destroy();
    }
  }

  private async storedFormat(queries: Queries) {
    const { rows } = await sql<{ name: string }>`select name from sqlite_master`.execute(queries);
    if (rows.length === 0) return 0;
    if (rows.some(({ name }) => name === 'portlight_format')) return knownFormat(queries, this.place);
    throw new InputError(
      `${this.place} is another program's database. It was left untouched; choose another --data-dir.`,
    );
  }
}
