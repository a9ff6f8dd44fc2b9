import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { waitFor } from '@/e2e/lab/wait';
import { filesIn } from '@/lib/history/database/data-dir';
import type { BenchCluster } from '../cluster';
import { count, sample } from '../measurement';
import { scaled, type Part } from '../part';
import { withRealNode } from '../real-node';
import { withServer } from '../server';

/** By the API server's own count, which includes writes that changed nothing. */
async function tableWrites({ plane }: BenchCluster): Promise<number> {
  const lines = (await plane.api.get<string>('/metrics')).split('\n');
  return lines
    .filter((line) => /^apiserver_request_total\{.*resource="sockettables".*verb="(APPLY|PATCH|POST|PUT)"/.test(line))
    .reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
}

function historyRows(dataDir: string): number {
  const database = new Database(filesIn(dataDir).database, { readonly: true });
  try {
    const tables = database.prepare("select name from sqlite_schema where type = 'table'").pluck().all();
    return tables.reduce<number>(
      (sum, table) => sum + Number(database.prepare(`select count(*) from "${table}"`).pluck().get()),
      0,
    );
  } finally {
    database.close();
  }
}

export const quiet: Part = (cluster, run) =>
  withRealNode(cluster, () =>
    withServer(cluster, async ({ dataDir }) => {
      await waitFor('history to hold the fleet', async () => {
        const rows = historyRows(dataDir);
        await sleep(5000);
        return rows > cluster.size && rows === historyRows(dataDir);
      });
      const before = { writes: await tableWrites(cluster), rows: historyRows(dataDir) };
      if (before.writes === 0) throw new Error("The agent's first write is not in the API server's metrics");

      const seconds = scaled(180, run);
      await sample(seconds, async (second) => {
        run.progress(`${second + 1} of ${seconds} s`);
        await sleep(1000);
      });
      const writes = (await tableWrites(cluster)) - before.writes;
      const rows = historyRows(dataDir) - before.rows;
      return [
        {
          measure: `A quiet fleet over ${seconds} s`,
          value: `${count(writes)} SocketTable writes, ${count(rows)} new rows of history`,
          target: 'no writes; only a constant heartbeat',
          met: writes === 0 && rows <= 0,
        },
      ];
    }),
  );
