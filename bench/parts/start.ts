import type { ClusterSummary } from '@/lib/model/cluster';
import { listRaw } from '../kubectl';
import { duration, median, sample, timed, times } from '../measurement';
import { scaled, type Part } from '../part';
import { CLUSTER, launchServer } from '../server';

export const start: Part = async (cluster, run) => {
  const runs = await sample(scaled(3, run), async (index) => {
    run.progress(`kubectl get --raw, run ${index + 1}`);
    const baselineMs = await timed(() => listRaw(cluster.plane));
    run.progress(`starting the server, run ${index + 1}`);
    const startedAt = performance.now();
    const server = await launchServer(cluster);
    const ms = performance.now() - startedAt;
    // It is also ready when its lists have failed.
    const summary = await server.api<ClusterSummary>(CLUSTER).finally(() => server.stop());
    if (summary.sight.live !== cluster.size) throw new Error(`Ready without the fleet: ${JSON.stringify(summary)}`);
    return { ms, baselineMs };
  });
  const [ms, baselineMs] = [median(runs.map(({ ms }) => ms)), median(runs.map(({ baselineMs }) => baselineMs))];
  return [
    {
      measure: 'Start to ready, against paged `kubectl get --raw`',
      value: `${times(ms / baselineMs)} (${duration(ms)} against ${duration(baselineMs)})`,
      target: 'at most 1.5×',
      met: ms <= 1.5 * baselineMs,
    },
  ];
};
