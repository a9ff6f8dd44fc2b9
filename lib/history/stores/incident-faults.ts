import type { Database } from '@/lib/history/database/database';
import { escapeText, packLarge, unpackLarge } from '@/lib/history/database/encoding';
import type { StoredFaults } from '@/lib/history/database/stored-faults';
import type { History } from '@/lib/history/history';

export const faultRow = async (id: string, faults: StoredFaults) => ({
  incident_id: escapeText(id),
  settled: Number(faults.settled ?? false),
  value: await packLarge(faults),
});

export function incidentFaultStore(
  database: Database,
): Pick<History['incidents'], 'faults' | 'setFaults' | 'unsettled'> {
  return {
    faults: (id) =>
      database.read(async (queries) => {
        const row = await queries
          .selectFrom('incident_faults')
          .select('value')
          .where('incident_id', '=', escapeText(id))
          .executeTakeFirst();
        return row && unpackLarge<StoredFaults>(row.value);
      }),

    async setFaults(id, faults) {
      const row = await faultRow(id, faults);
      await database.write(async (queries) => {
        // The update locks the incident's row, unless the incident was deleted meanwhile.
        const incident = queries
          .updateTable('incidents')
          .set({ id: row.incident_id })
          .where('id', '=', row.incident_id);
        if (!(await incident.executeTakeFirstOrThrow()).numUpdatedRows) return;
        await queries
          .insertInto('incident_faults')
          .values(row)
          .onConflict((conflict) =>
            conflict.column('incident_id').doUpdateSet({ settled: row.settled, value: row.value }),
          )
          .execute();
      });
    },

    unsettled: () =>
      database.read(async (queries) => {
        const rows = await queries
          .selectFrom('incidents')
          .leftJoin('incident_faults', 'incident_id', 'id')
          .select(['id', 'about'])
          .where(({ eb, or }) => or([eb('settled', 'is', null), eb('settled', '=', 0)]))
          .execute();
        return rows.map(({ id, about }) => ({ id, clusterKey: JSON.parse(about).clusterKey as string }));
      }),
  };
}
