import type { PortlightServer } from '@/e2e/lab/serve';
import type { MatrixResponse } from '@/lib/model/api';
import { toTime } from '@/lib/model/primitives';
import type { NodeTimeline } from '@/lib/model/timeline';
import type { BenchCluster } from '../cluster';
import { nodeName } from '../fleet-objects';
import { filledHistory, SPAN_MS } from '../history-fill';
import { count, duration, percentile, sample, timed, type Measurement } from '../measurement';
import { scaled, type Part } from '../part';
import { CLUSTER, expectCaughtUp, fetchBytes, withServer } from '../server';

const FAST_ENOUGH_MS = 300;

async function expectFilled(server: PortlightServer, cluster: BenchCluster, changes: number, endsAt: number) {
  const [from, to] = [toTime(endsAt - SPAN_MS), toTime(endsAt)];
  const past = await server.api<MatrixResponse>(`${CLUSTER}/matrix?at=${toTime(endsAt - SPAN_MS / 2)}`);
  const { intervals } = await server.api<NodeTimeline>(
    `${CLUSTER}/nodes/${nodeName(0)}/timeline?from=${from}&to=${to}`,
  );
  if (
    past.unwatchedSince ||
    past.totalNodes !== cluster.size ||
    intervals.length < Math.floor(changes / cluster.size)
  ) {
    throw new Error(`History is not whole: ${past.totalNodes} nodes, and ${intervals.length} intervals on the first`);
  }
}

export const history: Part = async (cluster, run) => {
  const { folder, endsAt } = await filledHistory(cluster, run);
  return withServer(
    cluster,
    async (server) => {
      const { changes } = run.options;
      await expectFilled(server, cluster, changes, endsAt);
      async function p95(what: string, pathOf: () => string) {
        const samples = await sample(scaled(60, run), async (index) => {
          run.progress(`${what}, request ${index + 1}`);
          await expectCaughtUp(server, cluster);
          return timed(() => fetchBytes(server, CLUSTER + pathOf()));
        });
        return percentile(samples, 95);
      }
      const anyMoment = () => toTime(Math.round(endsAt - Math.random() * SPAN_MS));
      const anyNode = () => nodeName(Math.floor(Math.random() * cluster.size));
      const requests = {
        'The matrix with `?at=`': () => `/matrix?at=${anyMoment()}`,
        'Findings with `?at=`': () => `/findings?at=${anyMoment()}`,
        'A node with `?at=`': () => `/nodes/${anyNode()}?at=${anyMoment()}`,
        "A node's whole timeline": () =>
          `/nodes/${anyNode()}/timeline?from=${toTime(endsAt - SPAN_MS)}&to=${toTime(endsAt)}`,
      };

      const liveMs = await p95('the live matrix', () => '/matrix');
      const measurements: Measurement[] = [];
      for (const [what, pathOf] of Object.entries(requests)) {
        const ms = await p95(what, pathOf);
        measurements.push({
          measure: `${what}, over 30 days and ${count(changes)} changes (p95)`,
          value: `${duration(ms)} (the live matrix: ${duration(liveMs)})`,
          target: 'at most 5× the live matrix, or 300 ms',
          met: ms <= Math.max(5 * liveMs, FAST_ENOUGH_MS),
        });
      }
      return measurements;
    },
    // A cached history ages, and must not be trimmed for it.
    ['--data-dir', folder, '--retention', '365d'],
  );
};
