import { Kysely, PostgresDialect, sql } from 'kysely';
import { InputError, messageOf } from '@/lib/model/input-error';
import type { Engine } from './engine';
import { knownFormat, migrate } from './format';
import { hasUntrustedCertificate, isMisconfigured, postgresPool } from './postgres-pool';
import { readPostgresUrl } from './postgres-url';
import type { Queries, Tables } from './tables';

/** Any number, so long as every release uses the same. */
const MIGRATION_LOCK = 0x706f7274;

export class PostgresEngine implements Engine {
  readonly queries: Queries;
  readonly place: string;
  readonly blobType = 'bytea';
  readonly rowId = 'ctid';
  readonly leaseMs = 8000;
  readonly clock = sql<number>`cast(extract(epoch from clock_timestamp()) * 1000 as bigint)`;

  constructor(url: string) {
    const { place, attempts } = readPostgresUrl(url);
    this.place = place;
    this.queries = new Kysely<Tables>({ dialect: new PostgresDialect({ pool: postgresPool(attempts) }) });
  }

  async prepare() {
    try {
      await this.transaction(async (queries) => {
        await sql`select pg_advisory_xact_lock(${MIGRATION_LOCK})`.execute(queries);
        // A catalog query sees what another replica has just committed, where a cached name lookup may not.
        const { rows } = await sql`select 1 from pg_tables
          where tablename = 'portlight_format' and schemaname = any (current_schemas(false))`.execute(queries);
        await migrate(queries, this, rows.length ? await knownFormat(queries, this.place) : 0);
      });
    } catch (error) {
      if (!isMisconfigured(error)) throw error;
      const advice = hasUntrustedCertificate(error)
        ? " Give its CA's certificate as sslrootcert, and with sslmode=verify-full use a host name that its own lists."
        : '';
      throw new InputError(`${this.place} cannot hold history: ${messageOf(error).trim()}.${advice}`);
    }
  }

  /** The settings are the transaction's own, so that they also hold behind a connection pooler. */
  transaction<T>(work: (queries: Queries) => Promise<T>) {
    return this.queries.transaction().execute(async (queries) => {
      await sql`select
        set_config('lock_timeout', '5s', true),
        set_config('idle_in_transaction_session_timeout', ${String(this.leaseMs)}, true),
        case when current_setting('synchronous_commit') = 'off' then set_config('synchronous_commit', 'on', true) end
      `.execute(queries);
      return work(queries);
    });
  }

  checkFiles() {}

  /** A writer frozen half-way through sending a statement is not idle, so no timeout would free its lock on the lease. */
  async mayTakeLease(leaseIsFree: boolean) {
    if (!leaseIsFree) return false;
    await sql`select pg_terminate_backend(pid) from pg_locks join pg_stat_activity using (pid)
      where relation = 'writer_lease'::regclass and mode = 'RowExclusiveLock' and granted
        and datname = current_database() and usename = current_user
        and xact_start < clock_timestamp() - interval '6 seconds'`.execute(this.queries);
    return true;
  }

  close() {
    return this.queries.destroy();
  }
}
