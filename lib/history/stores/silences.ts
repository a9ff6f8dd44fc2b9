import { toTime } from '@/lib/model/primitives';
import type { Silence } from '@/lib/model/silence';
import type { Database } from '@/lib/history/database/database';
import { escapeText, randomId } from '@/lib/history/database/encoding';
import type { History } from '@/lib/history/history';

export function silenceStore(database: Database, now: () => number): History['silences'] {
  return {
    async create(cluster, { findings, reason, author, expiresAt }) {
      const [id, created_at, expires_at] = [randomId(), now(), Date.parse(expiresAt)];
      const silence = { id, findings, reason, author, createdAt: toTime(created_at), expiresAt: toTime(expires_at) };
      const row = { id, cluster_key: escapeText(cluster), created_at, expires_at, value: JSON.stringify(silence) };
      await database.write((queries) => queries.insertInto('silences').values(row).execute());
      return silence;
    },

    async list(cluster) {
      const rows = await database.read((queries) =>
        queries
          .selectFrom('silences')
          .select('value')
          .where('cluster_key', '=', escapeText(cluster))
          .where('expires_at', '>', now())
          .orderBy('created_at')
          .orderBy('id')
          .execute(),
      );
      return rows.map(({ value }) => JSON.parse(value) as Silence);
    },

    async delete(cluster, id) {
      const { numDeletedRows } = await database.write((queries) =>
        queries
          .deleteFrom('silences')
          .where('cluster_key', '=', escapeText(cluster))
          .where('id', '=', escapeText(id))
          .executeTakeFirst(),
      );
      return numDeletedRows > 0;
    },
  };
}
