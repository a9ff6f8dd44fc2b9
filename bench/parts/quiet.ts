import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import Database from 'better-sqlite3';
import { waitFor } from '@/e2e/lab/wait';
import { filesIn } from '@/lib/history/database/data-dir';
import type { BenchCluster } from '../cluster';
import { count, sample } from '../measurement';
import { scaled, type Part } from '../part';
import { withRealNode } from '../real-node';
import { withServer } from '../server';

/** The planted faults are announced once, which history records. That must be over before the fleet counts as quiet. */
const FLAGS = ['--notify-after', '1s'];

/** By the API server's own count, which includes writes that changed nothing. */
async function tableWrites({ plane }: BenchCluster): Promise<number> {
  const lines = (await plane.api.get<string>('/metrics')).split('\n');
  return lines
    .filter((line) => /^apiserver_request_total\{.*resource="sockettables".*verb="(APPLY|PATCH|POST|PUT)"/.test(line))
    .reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
}

/** The number of rows in each table. */
function historyRows(dataDir: string): Map<string, number> {
  const database = new Database(filesIn(dataDir).database, { readonly: true });
  try {
    const tables = database.prepare<[], string>("select name from sqlite_schema where type = 'table'").pluck().all();
    const rowsOf = (table: string) => Number(database.prepare(`select count(*) from "${table}"`).pluck().get());
    return new Map(tables.map((table) => [table, rowsOf(table)]));
  } finally {
    database.close();
  }
}

export const quiet: Part = (cluster, run) =>
  withRealNode(cluster, () =>
    withServer(
      cluster,
      async ({ dataDir }) => {
        await waitFor('history to hold the fleet', async () => {
          const rows = historyRows(dataDir);
          await sleep(5000);
          return rows.get('nodes')! >= cluster.size && isDeepStrictEqual(rows, historyRows(dataDir));
        });
        const before = { writes: await tableWrites(cluster), rows: historyRows(dataDir) };
        if (before.writes === 0) throw new Error("The agent's first write is not in the API server's metrics");

        const seconds = scaled(180, run);
        await sample(seconds, async (second) => {
          run.progress(`${second + 1} of ${seconds} s`);
          await sleep(1000);
        });
        const writes = (await tableWrites(cluster)) - before.writes;
        const grown = [...historyRows(dataDir)]
          .filter(([table, rows]) => rows > before.rows.get(table)!)
          .map(([table, rows]) => `${count(rows - before.rows.get(table)!)} in ${table}`);
        return [
          {
            measure: `A quiet fleet over ${seconds} s`,
            value: `${count(writes)} SocketTable writes, and new rows of history: ${grown.join(', ') || 'none'}`,
            target: 'no writes; only a constant heartbeat',
            met: writes === 0 && grown.length === 0,
          },
        ];
      },
      FLAGS,
    ),
  );
