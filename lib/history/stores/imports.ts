import type { Database } from '@/lib/history/database/database';
import { escapeText, packLarge, unpackLarge } from '@/lib/history/database/encoding';
import type { History, ImportContent, ImportRecord } from '@/lib/history/history';
import { withGroup } from '@/lib/model/group-id';

/** An import's content as it is stored. It can be large, so the store passes it on packed, for a worker to read. */
export const packImport = (content: ImportContent) => packLarge(content);

export async function unpackImport(packed: Buffer): Promise<ImportContent> {
  const content = await unpackLarge<ImportContent>(packed);
  return { ...content, findings: content.findings.map(withGroup) };
}

export function importStore(database: Database, windowStart: () => number): History['imports'] {
  return {
    async create(record, value) {
      const row = { id: escapeText(record.id), created_at: record.createdAt, about: JSON.stringify(record), value };
      const { about } = await database.write((queries) =>
        queries
          .insertInto('imports')
          .values(row)
          .onConflict((conflict) => conflict.column('id').doUpdateSet({ id: row.id }))
          .returning('about')
          .executeTakeFirstOrThrow(),
      );
      return JSON.parse(about) as ImportRecord;
    },

    list: () =>
      database.read(async (queries) => {
        const rows = await queries
          .selectFrom('imports')
          .select('about')
          .where('created_at', '>', windowStart())
          .orderBy('created_at', 'desc')
          .orderBy('id')
          .execute();
        return rows.map(({ about }) => JSON.parse(about) as ImportRecord);
      }),

    async get(id) {
      const row = await database.read((queries) =>
        queries.selectFrom('imports').select('about').where('id', '=', escapeText(id)).executeTakeFirst(),
      );
      return row && (JSON.parse(row.about) as ImportRecord);
    },

    async packedContent(id) {
      const row = await database.read((queries) =>
        queries.selectFrom('imports').select('value').where('id', '=', escapeText(id)).executeTakeFirst(),
      );
      return row?.value;
    },

    async delete(id) {
      const { numDeletedRows } = await database.write((queries) =>
        queries.deleteFrom('imports').where('id', '=', escapeText(id)).executeTakeFirst(),
      );
      return numDeletedRows > 0;
    },
  };
}
