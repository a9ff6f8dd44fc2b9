import type { RawBuilder } from 'kysely';
import { HistoryUnavailable } from '@/lib/history/history';
import type { Queries } from './tables';

/** All that differs between SQLite and PostgreSQL. */
export interface Engine {
  readonly queries: Queries;
  /** Names the database in a message, without credentials. */
  readonly place: string;
  readonly blobType: 'blob' | 'bytea';
  /** The column that addresses a row of any table. */
  readonly rowId: 'rowid' | 'ctid';
  /** How long the writer's lease lasts unless it is renewed. */
  readonly leaseMs: number;
  /** Epoch milliseconds by the database's clock. */
  readonly clock: RawBuilder<number>;

  /** Brings the database to the current format. An InputError says that trying again will not help. */
  prepare(): Promise<void>;
  /** Durable once it resolves. `work` may run more than once. */
  transaction<T>(work: (queries: Queries) => Promise<T>): Promise<T>;
  /** Throws `HistoryDamaged` if what is written now would not be there after a restart. */
  checkFiles(): void;
  /** Whether this process may take the lease, given that it is, or is not, free by the database's clock. */
  mayTakeLease(leaseIsFree: boolean): Promise<boolean>;
  close(): Promise<void>;
}

export const errorCode = (error: unknown) => String((error as { code?: unknown } | undefined)?.code ?? '');

/** Unlike an outage, this does not pass by itself. `lasts`: not even a repair from outside ends it without a restart. */
export class HistoryDamaged extends HistoryUnavailable {
  constructor(
    message: string,
    readonly lasts = false,
  ) {
    super(message);
  }
}
