import { setImmediate } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { filesIn } from '@/lib/history/database/data-dir';
import type { Progress } from './measurement';

/** The tables that grow with changes, and those whose rows only have to begin earlier. */
const REPEATED = ['node_views', 'node_rows', 'node_spans', 'findings', 'fault_counts'];
const STRETCHED = ['nodes', 'node_labels', 'services', 'exposures', 'watches'];
const ROWS_A_TURN = 2000;

export type Period = { from: number; to: number };

/** Copies a recorded period back in time, until history holds it so many times in a row. */
export async function repeatHistory(dataDir: string, { from, to }: Period, times: number, progress: Progress) {
  const database = new Database(filesIn(dataDir).database);
  try {
    database.pragma('synchronous = off');
    for (const table of REPEATED) {
      const columns = database.pragma(`table_info(${table})`) as { name: string }[];
      const shifted: Record<string, string> = { began_at: 'began_at - :back', ended_at: 'min(ended_at, :to) - :back' };
      const copy = database.prepare(`
        insert into ${table} select ${columns.map(({ name }) => shifted[name] ?? name).join()} from ${table}
        where rowid between :first and :last and began_at < :to`);
      const recorded = Number(database.prepare(`select max(rowid) from ${table}`).pluck().get());
      for (let turn = times - 1; turn > 0; turn--) {
        progress(`repeating ${table}, ${turn} to go`);
        for (let first = 1; first <= recorded; first += ROWS_A_TURN) {
          copy.run({ first, last: Math.min(recorded, first + ROWS_A_TURN - 1), to, back: turn * (to - from) });
          // The cluster's heartbeats run in this process too.
          await setImmediate();
        }
      }
    }
    const beginsAt = to - times * (to - from);
    for (const table of STRETCHED)
      database.prepare(`update ${table} set began_at = ? where began_at = ?`).run(beginsAt, from);
  } finally {
    database.close();
  }
}
