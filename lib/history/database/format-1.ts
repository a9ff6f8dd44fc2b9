import { sql } from 'kysely';
import type { Engine } from './engine';
import type { Queries } from './tables';

// Released: a change to the schema is a new file, added to the list in format.ts.

const INTERVAL = ['cluster_id integer', 'began_at bigint', 'ended_at bigint'];

export async function format1(queries: Queries, { blobType: blob }: Engine) {
  const run = (statement: string) => sql.raw(statement).execute(queries);
  const table = (name: string, columns: string[], key?: string) => {
    const parts = columns.map((column) => (column.endsWith(' null') ? column : `${column} not null`));
    return run(`create table ${name} (${[...parts, ...(key ? [`primary key (${key})`] : [])].join(', ')})`);
  };
  // Being partial, this index serves retention alone: no planner can prefer it to the seek by subject.
  const expiryIndex = (name: string) =>
    run(`create index ${name}_expiry on ${name} (ended_at) where ended_at < 9007199254740991`);
  const versions = async (name: string, ...columns: string[]) => {
    await table(name, [...INTERVAL, 'subject text', 'digest text', ...columns], 'cluster_id, subject, ended_at');
    await expiryIndex(name);
  };

  // The keys of these two are for logical replication, which cannot update a table without one.
  await table('portlight_format', ['version integer'], 'version');
  await run('insert into portlight_format values (1)');
  await table('writer_lease', ['holder text', 'term bigint', 'expires_at bigint'], 'term');
  await run("insert into writer_lease values ('', 0, 0)");

  await table('clusters', ['id integer', 'key text unique', 'changed_at bigint', 'pruned_at bigint'], 'id');
  await table('cluster_names', ['name text', 'key text'], 'name');
  await table('watches', [...INTERVAL, 'term bigint null'], 'cluster_id, began_at');

  await versions('node_views', `value ${blob}`);
  await versions('node_rows', 'pattern text', 'value text');
  await run('create index node_rows_pattern on node_rows (pattern)');
  await table('patterns', ['pattern text', 'cells text'], 'pattern');
  await versions('node_labels', 'value text');
  await versions('findings', `value ${blob}`);
  await versions('services', `value ${blob}`);
  await versions('fault_counts', 'value text');

  await table('nodes', [...INTERVAL, 'subject text', `open_spans ${blob}`], 'cluster_id, subject');
  await expiryIndex('nodes');
  await table('node_spans', [...INTERVAL, 'subject text', 'value text']);
  await run('create index node_spans_subject on node_spans (cluster_id, subject, ended_at, began_at)');
  await expiryIndex('node_spans');

  const incident = 'incident_id text references incidents (id) on delete cascade';
  await table(
    'incidents',
    ['id text', 'created_at bigint', 'title text', 'search text', 'note_count integer', 'about text'],
    'id',
  );
  await run('create index incidents_created on incidents (created_at)');
  await table('incident_contents', [incident, `value ${blob}`], 'incident_id');
  await table('notes', [incident, 'position integer', 'value text'], 'incident_id, position');
  await table(
    'silences',
    ['id text', 'cluster_key text', 'created_at bigint', 'expires_at bigint', 'value text'],
    'id',
  );
  await table('imports', ['id text', 'created_at bigint', 'about text', `value ${blob}`], 'id');
  await table('secrets', ['name text', 'value text'], 'name');
}
