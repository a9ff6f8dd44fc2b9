import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import type { PortlightServer } from '@/e2e/lab/serve';
import { residentMiB } from './server';

function workersMiB({ program }: PortlightServer): number {
  const { pid } = program.child;
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  let kilobytes = 0;
  for (const child of children) {
    try {
      kilobytes += Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${child}/status`, 'utf8'))?.[1] ?? 0);
    } catch {
      // The worker has ended meanwhile.
    }
  }
  return kilobytes / 1024;
}

/** Runs some work, and gives the longest wait of `/healthz` meanwhile and the most memory of the server and its workers. */
export async function whileProbing<T>(server: PortlightServer, work: () => Promise<T>) {
  const worst = { waitMs: 0, serverMiB: 0, workersMiB: 0 };
  const prober = new Worker(new URL('health-prober.js', import.meta.url), { workerData: server.url, execArgv: [] });
  const failed = new Promise<never>((_, reject) => prober.once('error', reject));
  try {
    await Promise.race([once(prober, 'message'), failed]);
    prober.on('message', (waitMs: number) => {
      worst.waitMs = Math.max(worst.waitMs, waitMs);
      worst.serverMiB = Math.max(worst.serverMiB, residentMiB(server).now);
      worst.workersMiB = Math.max(worst.workersMiB, workersMiB(server));
    });
    const result = await Promise.race([work(), failed]);
    // Waits for the probe under way, which the end of the work may have held up.
    await once(prober, 'message');
    return { ...worst, result };
  } finally {
    await prober.terminate();
  }
}
