import type { Database } from '@/lib/history/database/database';
import { LeaseLost, type Lease } from '@/lib/history/database/lease';
import type { History } from '@/lib/history/history';

const NAME = 'state';

export const notificationStore = (database: Database, lease: Lease): History['notifications'] => ({
  async load() {
    const row = await database.read((queries) =>
      queries.selectFrom('notifications').select('value').where('name', '=', NAME).executeTakeFirst(),
    );
    return row?.value;
  },

  async save(value) {
    try {
      await lease.write((queries) =>
        queries
          .insertInto('notifications')
          .values({ name: NAME, value })
          .onConflict((conflict) => conflict.column('name').doUpdateSet({ value }))
          .execute(),
      );
      return true;
    } catch (error) {
      if (error instanceof LeaseLost) return false;
      throw error;
    }
  },
});
