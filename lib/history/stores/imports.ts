import type { Database } from '@/lib/history/database/database';
import { escapeText, packLarge, unpackLarge } from '@/lib/history/database/encoding';
import type { History, ImportContent, ImportRecord } from '@/lib/history/history';

export function importStore(database: Database, windowStart: () => number): History['imports'] {
  return {
    async create(record, content) {
      const value = await packLarge(content);
      const row = { id: escapeText(record.id), created_at: record.createdAt, about: JSON.stringify(record), value };
      await database.write((queries) => queries.insertInto('imports').values(row).execute());
    },

    async list() {
      const rows = await database.read((queries) =>
        queries
          .selectFrom('imports')
          .select('about')
          .where('created_at', '>', windowStart())
          .orderBy('created_at', 'desc')
          .orderBy('id')
          .execute(),
      );
      return rows.map(({ about }) => JSON.parse(about) as ImportRecord);
    },

    async get(id) {
      const row = await database.read((queries) =>
        queries.selectFrom('imports').selectAll().where('id', '=', escapeText(id)).executeTakeFirst(),
      );
      return row && { ...(JSON.parse(row.about) as ImportRecord), ...(await unpackLarge<ImportContent>(row.value)) };
    },

    async delete(id) {
      const { numDeletedRows } = await database.write((queries) =>
        queries.deleteFrom('imports').where('id', '=', escapeText(id)).executeTakeFirst(),
      );
      return numDeletedRows > 0;
    },
  };
}
