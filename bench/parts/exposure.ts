import type { Comparison } from '@/lib/model/compare';
import type { ExposureResponse } from '@/lib/model/exposure';
import { FIRST_NODES } from '@/lib/model/limits';
import { inRange } from '@/lib/model/port';
import { toTime } from '@/lib/model/primitives';
import { nodeName, POOLS } from '../fleet-objects';
import { RESERVED_PORTS } from '../fleet-table';
import { atMost, count, duration, percentile, sample, timed, type Measurement } from '../measurement';
import { scaled, type Part } from '../part';
import { whileProbing } from '../probing';
import { CLUSTER, expectCaughtUp, fetchBytes, untilRecorded, withServer } from '../server';

const TARGET_MS = 500;
const LONGEST_WAIT_MS = 250;

export const exposure: Part = (cluster, run) =>
  withServer(cluster, async (server) => {
    const from = Date.now();
    const anyMoment = () => toTime(Math.round(from + Math.random() * (Date.now() - from)));
    const requests = {
      Exposure: () => '/exposure?limit=101',
      'Exposure with `?at=`': () => `/exposure?limit=101&at=${anyMoment()}`,
      'Compare of a past moment with now': () => `/compare?before=${anyMoment()}`,
      'Compare of two past moments': () => `/compare?before=${anyMoment()}&at=${anyMoment()}`,
      'Compare of two pools': () => `/compare?beforePool=${POOLS[0]}&afterPool=${POOLS[1]}`,
      'Compare of two nodes': () => `/compare?beforeNode=${nodeName(0)}&afterNode=${nodeName(1)}`,
    };

    const rows: Measurement[] = [];
    const { waitMs } = await whileProbing(server, async () => {
      for (const [what, pathOf] of Object.entries(requests)) {
        const samples = await sample(scaled(20, run), async (index) => {
          run.progress(`${what}, request ${index + 1}`);
          // So that no answer comes from a cache.
          await expectCaughtUp(server, cluster);
          await untilRecorded(server);
          return timed(() => fetchBytes(server, `${CLUSTER}${pathOf()}&names=${FIRST_NODES}`));
        });
        const measure = `${what}, at ${count(cluster.size)} nodes (p95)`;
        rows.push(atMost(measure, percentile(samples, 95), TARGET_MS, duration));
      }
    });

    const { ports } = await server.api<ExposureResponse>(`${CLUSTER}/exposure?port=10250`);
    const { changes, paired } = await server.api<Comparison>(`${CLUSTER}/compare?before=${toTime(from)}`);
    // Each change of the fleet restarted a process on another port, which is random unless the nodes reserve it.
    const unplanned = changes.filter(({ port }) => !inRange(port, RESERVED_PORTS));
    if (ports[0]?.nodeCount !== cluster.size || paired !== cluster.size || unplanned.length > 0)
      throw new Error(
        `kubelet shows on ${ports[0]?.nodeCount} nodes, and ${paired} nodes have ${unplanned.length} changes`,
      );
    return [...rows, atMost('Longest wait of `/healthz` meanwhile', waitMs, LONGEST_WAIT_MS, duration)];
  });
