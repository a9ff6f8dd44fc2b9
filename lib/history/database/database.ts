import { InputError, messageOf } from '@/lib/model/input-error';
import { errorCode, type Engine } from './engine';
import { HistoryUnavailable } from '@/lib/history/history';
import type { Queries } from './tables';

const CAUSES: [code: RegExp, cause: string][] = [
  [/^(SQLITE_FULL|SQLITE_IOERR_SHMSIZE|53100)$/, 'the disk is full'],
  [/^(SQLITE_BUSY|55P03)/, 'another program holds it locked'],
  [/^(ECONNREFUSED|ECONNRESET|EHOSTUNREACH|ENETUNREACH|ENOTFOUND|EAI_AGAIN|ETIMEDOUT)$/, 'it is unreachable'],
];

export function unavailable(engine: Engine, error: unknown): HistoryUnavailable {
  if (error instanceof HistoryUnavailable) return error;
  if (error instanceof InputError) return new HistoryUnavailable(error.message);
  const code = errorCode(error);
  const known = CAUSES.find(([pattern]) => pattern.test(code));
  const cause = known ? `${known[1]} (${code})` : messageOf(error);
  return new HistoryUnavailable(`${engine.place} cannot be used: ${cause}.`, { cause: error });
}

/** The one way to the database. It is prepared on first use, and again after that fails, so it may be down at start. */
export class Database {
  private prepared?: Promise<void>;

  constructor(readonly engine: Engine) {}

  prepare(): Promise<void> {
    this.prepared ??= this.engine.prepare().catch((error: unknown) => {
      this.prepared = undefined;
      throw error;
    });
    return this.prepared;
  }

  async read<T>(work: (queries: Queries) => Promise<T>): Promise<T> {
    try {
      await this.prepare();
      return await work(this.engine.queries);
    } catch (error) {
      throw unavailable(this.engine, error);
    }
  }

  write<T>(work: (queries: Queries) => Promise<T>): Promise<T> {
    return this.read(() => this.engine.transaction(work));
  }
}
