import { setTimeout as sleep } from 'node:timers/promises';
import type { BenchCluster } from '../cluster';
import { count, duration, median, sample, times } from '../measurement';
import { atRate } from '../pace';
import { scaled, type Comparison, type Run } from '../part';
import { cpuMs, expectCaughtUp, withServer } from '../server';

const CHANGES_PER_SECOND = 20;

/** The server's CPU time for one change: what a busy spell costs beyond an idle one, in which heartbeats go on. */
function cpuPerChange(cluster: BenchCluster, run: Run): Promise<number> {
  return withServer(cluster, async (server) => {
    async function spell(busy: boolean) {
      const before = await cpuMs(server);
      const changes = busy ? atRate(CHANGES_PER_SECOND, () => cluster.change()) : undefined;
      await sleep(scaled(15_000, run));
      const made = (await changes?.stop())?.done ?? 0;
      await expectCaughtUp(server, cluster);
      return { made, ms: (await cpuMs(server)) - before };
    }

    run.progress('warming up');
    await spell(true);
    const rounds = await sample(3, async (index) => {
      run.progress(`round ${index + 1} at ${count(cluster.size)} nodes`);
      const [idle, busy] = [await spell(false), await spell(true)];
      return (busy.ms - idle.ms) / busy.made;
    });
    if (median(rounds) <= 0) throw new Error('The cost of a change is lost in the noise. Use a quieter machine.');
    return median(rounds);
  });
}

export const change: Comparison = async (small, smallRun) => {
  const smallMs = await cpuPerChange(small, smallRun);
  return async (large, run) => {
    const ms = await cpuPerChange(large, run);
    return [
      {
        measure: `CPU for one node's change, ${count(large.size)} nodes against ${count(small.size)}`,
        value: `${times(ms / smallMs)} (${duration(ms)} against ${duration(smallMs)})`,
        target: 'at most 2×',
        met: ms <= 2 * smallMs,
      },
    ];
  };
};
