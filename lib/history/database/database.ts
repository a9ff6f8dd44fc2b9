import { InputError, messageOf } from '@/lib/model/input-error';
import { errorCode, HistoryDamaged, type Engine } from './engine';
import { HistoryUnavailable } from '@/lib/history/history';
import type { Queries } from './tables';

type Work<T> = (queries: Queries) => Promise<T>;

const CAUSES: [code: RegExp, cause: string, remedy: string][] = [
  [/^(SQLITE_FULL|SQLITE_IOERR_SHMSIZE|53100)$/, 'the disk is full', 'Make room, or shorten --retention.'],
  [/^(SQLITE_BUSY|55P03)/, 'another program holds it locked', 'End that program or its transaction.'],
  [
    /^(ECONNREFUSED|ECONNRESET|EHOSTUNREACH|ENETUNREACH|ENOTFOUND|EAI_AGAIN|ETIMEDOUT)$/,
    'it is unreachable',
    'History resumes once it answers.',
  ],
  [/^3D000$/, 'its database is gone', 'Restore it from a backup, or create it empty and restart Portlight.'],
  [/^42501$/, "Portlight's role has lost a right", 'Grant it all rights on its tables again.'],
  [/^(25006|SQLITE_READONLY)/, 'it is read-only', 'Make it writable, or point Portlight at the primary.'],
];

const BROKEN_PAGES = /^(SQLITE_CORRUPT|SQLITE_NOTADB|XX00[12]$|58P01$)/;
/** A missing table or column, or a value that is not the Brotli or JSON that was stored. */
const isMalformed = (error: unknown) =>
  error instanceof SyntaxError ||
  /^(42P01|42703|ERR__ERROR_\w+|Z_BUF_ERROR)$/.test(errorCode(error)) ||
  /^no such (table|column)|^table \w+ has no column/.test(messageOf(error));

/** `table` is the one that was read, if that is known. */
export function unavailable(engine: Engine, error: unknown, table?: string): HistoryUnavailable {
  if (error instanceof HistoryUnavailable) return error;
  if (error instanceof InputError) return new HistoryUnavailable(error.message);
  const code = errorCode(error);
  if (BROKEN_PAGES.test(code) || isMalformed(error)) {
    // A parser's message quotes the record, which may be anyone's.
    const detail = error instanceof SyntaxError ? 'a record cannot be read' : messageOf(error);
    const what = table ? `The table ${table} in ${engine.place}` : engine.place;
    const remedy = 'Stop Portlight and restore a backup, or start it with an empty history.';
    return new HistoryDamaged(`${what} is damaged (${detail}). ${remedy}`, BROKEN_PAGES.test(code));
  }
  const known = CAUSES.find(([pattern]) => pattern.test(code));
  const cause = known ? `${known[1]} (${code}). ${known[2]}` : `${messageOf(error)}.`;
  return new HistoryUnavailable(`${engine.place} cannot be used: ${cause}`, { cause: error });
}

/** The one way to the database. It is prepared on first use, and again after that fails, so it may be down at start. */
export class Database {
  /** `again` repeats the reading that met it. */
  onDamage?: (error: HistoryDamaged, again?: Work<unknown>) => void;
  private prepared?: Promise<void>;

  constructor(readonly engine: Engine) {}

  prepare(): Promise<void> {
    this.prepared ??= this.engine.prepare().catch((error: unknown) => {
      this.prepared = undefined;
      throw error;
    });
    return this.prepared;
  }

  read<T>(work: Work<T>): Promise<T> {
    return this.attempt(work).catch((error: unknown) => this.fail(error, work));
  }

  write<T>(work: Work<T>): Promise<T> {
    return this.attempt(() => this.engine.transaction(work)).catch((error: unknown) => this.fail(error));
  }

  /** Like `read`, but `onDamage` is not told. */
  async attempt<T>(work: Work<T>, table?: string): Promise<T> {
    try {
      await this.prepare();
      return await work(this.engine.queries);
    } catch (error) {
      throw unavailable(this.engine, error, table);
    }
  }

  private fail(error: unknown, again?: Work<unknown>): never {
    if (error instanceof HistoryDamaged) this.onDamage?.(error, again);
    throw error;
  }
}
