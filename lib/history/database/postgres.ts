import { Socket } from 'node:net';
import { Kysely, PostgresDialect, sql } from 'kysely';
import pg from 'pg';
import { InputError, messageOf } from '@/lib/model/input-error';
import { errorCode, type Engine } from './engine';
import { knownFormat, migrate } from './format';
import type { Queries, Tables } from './tables';

const CONNECT_TIMEOUT_MS = 5000;
const SILENCE_TIMEOUT_MS = 10_000;
/** Any number, so long as every release uses the same. */
const MIGRATION_LOCK = 0x706f7274;
/** Wrong credentials, database, schema or rights, or a table in the way. */
const MISCONFIGURED = /^(28...|3D000|3F000|42501|42P07)$/;

/** pg's own query timeout would hand the dead connection to the next caller. */
function impatientSocket() {
  const socket = new Socket();
  return socket.setTimeout(SILENCE_TIMEOUT_MS, () => socket.destroy(new Error('it does not answer')));
}

function describe(url: string): string {
  try {
    if (!/^postgres(ql)?:\/\//.test(url)) throw new Error('it has another scheme');
    const { host, port } = new pg.Client(url);
    return `PostgreSQL at ${host}:${port}`;
  } catch (error) {
    throw new InputError(
      `The database URL cannot be used (${messageOf(error)}). ` +
        'Write postgres://user:password@host:5432/database, with any of :/?#@% in the password percent-encoded.',
    );
  }
}

export class PostgresEngine implements Engine {
  readonly queries: Queries;
  readonly place: string;
  readonly blobType = 'bytea';
  readonly rowId = 'ctid';
  readonly leaseMs = 8000;
  readonly clock = sql<number>`cast(extract(epoch from clock_timestamp()) * 1000 as bigint)`;

  constructor(url: string) {
    this.place = describe(url);
    const types = new pg.TypeOverrides();
    types.setTypeParser(pg.types.builtins.INT8, Number);
    const pool = new pg.Pool({
      connectionString: url,
      fallback_application_name: 'portlight',
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      idleTimeoutMillis: SILENCE_TIMEOUT_MS / 2,
      stream: impatientSocket,
      types,
    });
    // A broken connection also fails its query, which is where it is handled. Unheard, the event would end the process.
    pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
    this.queries = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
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
      if (!MISCONFIGURED.test(errorCode(error))) throw error;
      throw new InputError(`${this.place} cannot hold history: ${messageOf(error)}.`);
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
