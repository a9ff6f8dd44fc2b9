import { sql } from 'kysely';
import type { Engine } from './engine';
import type { Queries } from './tables';

/** Adds tables, and changes none. */
export async function format2(queries: Queries, { blobType: blob }: Engine) {
  const statements = [
    'create table notifications (name text not null primary key, value text not null)',
    'create table actions (id text not null primary key, created_at bigint not null, cluster text not null, value text not null)',
    'create index actions_created on actions (created_at)',
    `create table incident_faults (
      incident_id text not null primary key references incidents (id) on delete cascade,
      settled integer not null,
      value ${blob} not null
    )`,
    `create table exposures (
      cluster_id integer not null, began_at bigint not null, ended_at bigint not null,
      subject text not null, digest text not null, value text not null,
      primary key (cluster_id, subject, ended_at)
    )`,
    'create index exposures_expiry on exposures (ended_at) where ended_at < 9007199254740991',
  ];
  for (const statement of statements) await sql.raw(statement).execute(queries);
}
