import { sql, type RawBuilder } from 'kysely';
import { canonicalJson, digestOf } from './encoding';
import { slices } from './slices';
import { OPEN, type Queries, type VersionTables } from './tables';

type Content<Table extends keyof VersionTables> = Omit<
  VersionTables[Table],
  'cluster_id' | 'subject' | 'began_at' | 'ended_at' | 'digest'
>;
type Version = { subject: string; began_at: number; ended_at: number; digest: string };

/** From `at` on, the subject has this value, or none. */
export type Revision<Value> = { subject: string; at: number; content?: { value: Value; json: string; digest: string } };

export function revision<Value>(subject: string, at: number, value: Value | undefined): Revision<Value> {
  if (value === undefined) return { subject, at };
  const json = canonicalJson(value);
  return { subject, at, content: { value, json, digest: digestOf(json) } };
}

/** Applies revisions, oldest first, in a few statements. One that repeats the stored value writes nothing. */
export async function writeVersions<Table extends keyof VersionTables, Value>(
  queries: Queries,
  name: Table,
  clusterId: number,
  revisions: Revision<Value>[],
  encode: (json: string, value: Value) => Content<Table>,
) {
  if (revisions.length === 0) return;
  const table: keyof VersionTables = name;
  const isOpen = (versions: { subject: string }[]) =>
    sql<boolean>`cluster_id = ${clusterId} and ended_at = ${OPEN}
      and subject in (${sql.join(versions.map(({ subject }) => subject))})`;

  const stored: Version[] = await queries
    .selectFrom(table)
    .select(['subject', 'began_at', 'ended_at', 'digest'])
    .where(isOpen(revisions))
    .execute();
  const current = new Map(stored.map((version) => [version.subject, version]));
  const added: Version[] = [];
  for (const { subject, at, content } of revisions) {
    const previous = current.get(subject);
    if (previous?.digest === content?.digest) continue;
    if (previous) previous.ended_at = at;
    current.delete(subject);
    if (!content) continue;
    const { value, json, digest } = content;
    const version = { cluster_id: clusterId, subject, began_at: at, ended_at: OPEN, digest, ...encode(json, value) };
    current.set(subject, version);
    added.push(version);
  }

  // A version replaced in the millisecond that it began was never the state at any moment.
  const lasted = ({ began_at, ended_at }: Version) => began_at < ended_at;
  const superseded = stored.filter((version) => !lasted(version));
  if (superseded.length) await queries.deleteFrom(table).where(isOpen(superseded)).execute();
  const ended = stored.filter((version) => lasted(version) && version.ended_at !== OPEN);
  if (ended.length) {
    const ends = ended.map(({ subject, ended_at }) => sql`when ${subject} then cast(${ended_at} as bigint)`);
    await queries
      .updateTable(table)
      .set({ ended_at: sql<number>`case subject ${sql.join(ends, sql` `)} end` })
      .where(isOpen(ended))
      .execute();
  }
  for (const slice of slices(added.filter(lasted) as VersionTables[typeof table][])) {
    await queries.insertInto(table).values(slice).execute();
  }
}

/** A subquery for a subject's value at a moment, or null. It is one index seek, however long the subject's past. */
export function valueAt<Table extends keyof VersionTables, Column extends 'value' | 'digest' = 'value'>(
  table: Table,
  clusterId: number,
  subject: unknown,
  at: number | RawBuilder<number>,
  column = 'value' as Column,
) {
  return sql<VersionTables[Table][Column] | null>`(
    select case when began_at <= ${at} then ${sql.ref(column)} end from ${sql.table(table)}
    where cluster_id = ${clusterId} and subject = ${subject} and ended_at > ${at}
    order by ended_at limit 1
  )`;
}
