import type { Database } from '@/lib/history/database/database';
import { escapeText, randomId } from '@/lib/history/database/encoding';
import type { Queries } from '@/lib/history/database/tables';
import type { History } from '@/lib/history/history';
import { toTime } from '@/lib/model/primitives';
import type { Silence } from '@/lib/model/silence';

/** Every silence is stored with `findings`, even if empty: release 0.1 may share the database, and fails without it. */
export function silenceStore(database: Database, now: () => number): History['silences'] {
  async function remove(queries: Queries, cluster: string, id: string) {
    const { numDeletedRows } = await queries
      .deleteFrom('silences')
      .where('cluster_key', '=', escapeText(cluster))
      .where('id', '=', escapeText(id))
      .executeTakeFirst();
    return numDeletedRows > 0;
  }

  return {
    async create(cluster, { id = randomId(), ...content }) {
      const [created_at, expires_at] = [now(), Date.parse(content.expiresAt)];
      const silence = { id, ...content, createdAt: toTime(created_at), expiresAt: toTime(expires_at) };
      const row = { id, cluster_key: escapeText(cluster), created_at, expires_at, value: JSON.stringify(silence) };
      const { value } = await database.write((queries) =>
        queries
          .insertInto('silences')
          .values(row)
          .onConflict((conflict) => conflict.column('id').doUpdateSet({ id }))
          .returning('value')
          .executeTakeFirstOrThrow(),
      );
      return JSON.parse(value) as Silence;
    },

    list: (cluster) =>
      database.read(async (queries) => {
        const rows = await queries
          .selectFrom('silences')
          .select('value')
          .where('cluster_key', '=', escapeText(cluster))
          .where('expires_at', '>', now())
          .orderBy('created_at')
          .orderBy('id')
          .execute();
        return rows.map(({ value }) => JSON.parse(value) as Silence);
      }),

    update: (cluster, id, change) =>
      database.write(async (queries) => {
        const row = queries
          .updateTable('silences')
          .where('cluster_key', '=', escapeText(cluster))
          .where('id', '=', escapeText(id));
        // Reading through an update locks the row on both databases, so a change from another replica is not lost.
        const stored = await row
          .set({ id: escapeText(id) })
          .returning('value')
          .executeTakeFirst();
        if (!stored) return false;
        const changed = change(JSON.parse(stored.value));
        await (changed ? row.set({ value: JSON.stringify(changed) }).execute() : remove(queries, cluster, id));
        return true;
      }),

    delete: (cluster, id) => database.write((queries) => remove(queries, cluster, id)),
  };
}
