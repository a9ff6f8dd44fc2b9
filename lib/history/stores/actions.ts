import type { Database } from '@/lib/history/database/database';
import { escapeText, randomId } from '@/lib/history/database/encoding';
import type { History } from '@/lib/history/history';
import type { Action } from '@/lib/model/action';
import { toTime } from '@/lib/model/primitives';

const BATCH_ROWS = 500;

export function actionStore(database: Database, now: () => number): History['actions'] {
  function olderThan(last: Pick<Action, 'at' | 'id'> | undefined, cluster: string | undefined) {
    return database.read((queries) =>
      queries
        .selectFrom('actions')
        .select('value')
        .$if(cluster !== undefined, (all) => all.where('cluster', '=', escapeText(cluster!)))
        .$if(last !== undefined, (all) =>
          all.where(({ eb, refTuple, tuple }) =>
            eb(refTuple('created_at', 'id'), '<', tuple(Date.parse(last!.at), escapeText(last!.id))),
          ),
        )
        .orderBy('created_at', 'desc')
        .orderBy('id', 'desc')
        .limit(BATCH_ROWS)
        .execute(),
    );
  }

  return {
    async record({ id = randomId(), ...content }) {
      const at = now();
      const action: Action = { id, at: toTime(at), ...content };
      const row = { id, created_at: at, cluster: escapeText(action.cluster), value: JSON.stringify(action) };
      await database.write((queries) =>
        queries
          .insertInto('actions')
          .values(row)
          .onConflict((conflict) => conflict.doNothing())
          .execute(),
      );
    },

    async list({ cluster, after, limit, where = () => true }) {
      const found: Action[] = [];
      for (let last = after; ;) {
        const batch = (await olderThan(last, cluster)).map(({ value }) => JSON.parse(value) as Action);
        found.push(...batch.filter(where));
        if (found.length >= limit || batch.length < BATCH_ROWS) return found.slice(0, limit);
        last = batch.at(-1);
      }
    },
  };
}
