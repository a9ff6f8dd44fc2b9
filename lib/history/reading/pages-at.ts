import { setImmediate as nextTurn } from 'node:timers/promises';
import { sql } from 'kysely';
import { escapeText } from '@/lib/history/database/encoding';
import { slices } from '@/lib/history/database/slices';
import type { VersionTables } from '@/lib/history/database/tables';
import { valueAt } from '@/lib/history/database/versions';
import type { StoredCluster } from './gaps';

type Column = 'value' | 'digest';
type Node<Table extends keyof VersionTables, Read extends Column> = { subject: string } & {
  [Name in Table]: VersionTables[Name][Read] | null;
};

/** Each node's values, or their digests, at a moment, in pages, with a turn of the event loop between them. */
export async function* pagesAt<Table extends keyof VersionTables, Read extends Column = 'value'>(
  { queries, id }: StoredCluster,
  at: number,
  tables: readonly Table[],
  size: number,
  { names, column }: { names?: string[]; column?: Read } = {},
): AsyncGenerator<Node<Table, Read>[]> {
  const all = queries
    .selectFrom('nodes')
    .select('subject')
    .select(tables.map((table) => valueAt(table, id, sql.ref('nodes.subject'), at, column).as(table as string)))
    .where('cluster_id', '=', id)
    .where('began_at', '<=', at)
    .where('ended_at', '>', at)
    .orderBy('subject')
    .limit(size);
  const read = async (query: typeof all) => (await query.execute()) as unknown as Node<Table, Read>[];
  if (names) {
    for (const slice of slices([...new Set(names)].map(escapeText), size)) {
      yield await read(all.where('subject', 'in', slice));
      await nextTurn();
    }
    return;
  }
  for (let query = all; ; await nextTurn()) {
    const page = await read(query);
    yield page;
    if (page.length < size) return;
    query = all.where('subject', '>', page.at(-1)!.subject);
  }
}
