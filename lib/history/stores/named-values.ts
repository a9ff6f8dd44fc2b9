import { randomBytes } from 'node:crypto';
import type { Database } from '@/lib/history/database/database';
import { escapeText, unescapeText } from '@/lib/history/database/encoding';
import type { History } from '@/lib/history/history';

/** Each reads before it writes, so that a restart on a full disk still finds what it needs. */
export function namedValues(database: Database): Pick<History, 'secret' | 'rememberCluster' | 'clusterKey'> {
  const storedSecret = (name: string) =>
    database.read((queries) =>
      queries.selectFrom('secrets').select('value').where('name', '=', name).executeTakeFirst(),
    );

  async function clusterKey(name: string) {
    const row = await database.read((queries) =>
      queries.selectFrom('cluster_names').select('key').where('name', '=', escapeText(name)).executeTakeFirst(),
    );
    return row && unescapeText(row.key);
  }

  return {
    clusterKey,

    async rememberCluster(name, key) {
      if ((await clusterKey(name)) === key) return;
      const row = { name: escapeText(name), key: escapeText(key) };
      await database.write((queries) =>
        queries
          .insertInto('cluster_names')
          .values(row)
          .onConflict((conflict) => conflict.column('name').doUpdateSet({ key: row.key }))
          .execute(),
      );
    },

    async secret(name) {
      const row = { name: escapeText(name), value: randomBytes(32).toString('base64url') };
      const stored = await storedSecret(row.name);
      if (stored) return stored.value;
      await database.write((queries) =>
        queries
          .insertInto('secrets')
          .values(row)
          .onConflict((conflict) => conflict.doNothing())
          .execute(),
      );
      return (await storedSecret(row.name))!.value;
    },
  };
}
