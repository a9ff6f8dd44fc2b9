import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { mergeKubeconfigs } from '@/e2e/lab/kubeconfigs';
import { startRelay, type Relay } from '@/e2e/lab/relay';
import { startServer, type PortlightServer } from '@/e2e/lab/serve';
import { waitFor } from '@/e2e/lab/wait';
import type { ClusterList } from '@/lib/model/cluster';
import { API_GROUP } from '@/lib/model/kubernetes-names';
import type { BenchCluster } from './cluster';
import { count, duration, percentile, sample, timed, type Measurement } from './measurement';
import { atRate, BATCH_MS } from './pace';
import { scaled, type Run } from './part';
import { receive, residentMiB } from './server';

export const NODES_A_CLUSTER = 150;
const CLUSTERS = 30;
const CHANGES_PER_SECOND = 50;
const VIEWERS = 20;

/** Without the right to read kube-system's UID, each address counts as a cluster of its own. */
const RULES = Object.entries({
  '': ['nodes', 'pods', 'services', 'events'],
  apps: ['daemonsets'],
  [API_GROUP]: ['sockettables'],
  'coordination.k8s.io': ['leases'],
}).map(([group, resources]) => ({ apiGroups: [group], resources, verbs: ['list', 'watch'] }));

const nameOf = (index: number) => `cluster-${index + 1}`;

async function writeKubeconfig({ plane }: BenchCluster, relays: Relay[]): Promise<string> {
  const { token } = await plane.serviceAccount('central', RULES);
  const sources = relays.map(({ port }, index) =>
    plane.writeKubeconfig({ token, server: `https://127.0.0.1:${port}`, context: nameOf(index) }),
  );
  return mergeKubeconfigs(join(plane.folder, 'central'), ...sources);
}

function expectEveryCluster(server: PortlightServer, { size, faultyNodes }: BenchCluster) {
  return waitFor('every cluster to be shown whole', async () => {
    const { clusters } = await server.api<ClusterList>('/clusters');
    const wrong = clusters.find(
      ({ connection, sight, findings }) =>
        connection.state !== 'connected' || sight.live < size || findings.critical + findings.warning !== faultyNodes,
    );
    if (wrong) throw new Error(`Expected ${faultyNodes} faults in ${JSON.stringify(wrong)}`);
    return clusters.length === CLUSTERS;
  });
}

/** One server for thirty clusters. They are one real API server at thirty addresses, so each change arrives thirty times. */
export async function benchClusters(cluster: BenchCluster, run: Run): Promise<Measurement[]> {
  const relays = await sample(CLUSTERS, () => startRelay(cluster.plane.port));
  const kubeconfig = await writeKubeconfig(cluster, relays);
  run.progress('starting the server');
  const server = await startServer({ kubeconfig, flags: ['--all-contexts', '--silent-after', '90s'] });
  try {
    await expectEveryCluster(server, cluster);
    // Each answers only once history holds it.
    await sample(CLUSTERS, (index) => server.api(`/clusters/${nameOf(index)}/timeline?to=${new Date().toISOString()}`));

    const view = (turn: number) => {
      const path = `/clusters/${nameOf(turn % CLUSTERS)}`;
      return Promise.all([path, `${path}/matrix/summary`].map((each) => receive(server, each)));
    };
    const loads = [atRate(CHANGES_PER_SECOND / CLUSTERS, () => cluster.change(), BATCH_MS), atRate(VIEWERS, view)];
    const seconds = Math.max(5, scaled(300, run));
    const times = [];
    for (const start = Date.now(); Date.now() < start + 1000 * seconds; await sleep(250)) {
      times.push(await timed(() => receive(server, '/clusters')));
      run.progress(`${count((Date.now() - start) / 1000)} of ${seconds} s: ${count(residentMiB(server).now)} MiB`);
    }
    const [changes, views] = await Promise.all(loads.map(async (load) => (await load.stop()).perSecond));
    await expectEveryCluster(server, cluster);

    const { peak } = residentMiB(server);
    const slow = percentile(times, 95);
    const load = `${count(changes! * CLUSTERS)} changes/s and ${count(views!)} views/s for ${seconds} s`;
    return [
      {
        measure: `Server's peak memory with ${CLUSTERS} clusters of ${cluster.size} nodes`,
        value: `${count(peak)} MiB (${load})`,
        target: 'at most 512 MiB',
        met: peak <= 512,
      },
      {
        measure: "The Clusters screen's data (p95)",
        value: duration(slow),
        target: 'at most 250 ms',
        met: slow <= 250,
      },
    ];
  } finally {
    await server.stop();
    await Promise.all(relays.map((relay) => relay.stop()));
  }
}
