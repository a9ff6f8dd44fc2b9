import type { PortlightServer } from '@/e2e/lab/serve';
import { waitFor } from '@/e2e/lab/wait';
import type { GroupResponse, GroupsResponse, NodeListResponse } from '@/lib/model/api';
import { toTime } from '@/lib/model/primitives';
import type { BenchCluster } from '../cluster';
import { digest, nodeObject } from '../fleet-objects';
import { faultOf, widespreadFaultOf } from '../fleet-table';
import { atMost, duration, mebibytes, percentile, sample, timed } from '../measurement';
import { forRange } from '../pace';
import { scaled, type Part, type Run } from '../part';
import { rewriterOf } from '../rewriter';
import { CLUSTER, expectCaughtUp, residentMiB, untilRecorded, withServer } from '../server';

const RANDOM_LABELS = 50;
const BAD_KERNEL = '6.8.0-1021-aws';
const RUNTIME = 'containerd://1.7.24';

function upgradedNode(index: number) {
  const node = nodeObject(index);
  const random = digest(index, 'labels');
  const labels = Array.from({ length: RANDOM_LABELS }, (_, key) => [
    `example.com/label-${key}`,
    `v${parseInt(random[key]!, 16) % 4}`,
  ]);
  Object.assign(node.metadata.labels, Object.fromEntries(labels));
  Object.assign(node.status.nodeInfo, {
    kernelVersion: widespreadFaultOf(index, 0) ? BAD_KERNEL : '5.15.0-1051-aws',
    osImage: 'Ubuntu 22.04.5 LTS',
    containerRuntimeVersion: RUNTIME,
    bootID: digest(index, 'boot').slice(0, 36),
  });
  return { ...node, spec: { providerID: `aws:///eu-west-1a/i-${digest(index).slice(0, 17)}` } };
}

async function rewriteNodes(cluster: BenchCluster, nodeAt: typeof nodeObject) {
  const rewrite = await rewriterOf(cluster.plane, '/api/v1/nodes', '/registry/minions');
  await forRange(0, cluster.size, (index) => rewrite(nodeAt(index)));
}

/** Gives every Node its versions and 50 random labels, and the faulty ones a kernel of their own. */
async function plantCause(server: PortlightServer, cluster: BenchCluster) {
  await rewriteNodes(cluster, upgradedNode);
  await waitFor('every Node to show its versions', async () => {
    const { nodes } = await server.api<NodeListResponse>(`${CLUSTER}/nodes?fact=${RUNTIME}`);
    return nodes.length === cluster.size;
  });
  await untilRecorded(server);
}

/** The p95 of the group's answer, live and from history. No cache answers, and each must have the planted cause first. */
async function leadsMs(server: PortlightServer, cluster: BenchCluster, run: Run) {
  const from = Date.now();
  const { groups } = await server.api<GroupsResponse>(`${CLUSTER}/groups`);
  const ask = (query: string) =>
    timed(async () => {
      const { common } = await server.api<GroupResponse>(`${CLUSTER}/groups/${groups[0]!.id}${query}`);
      if (common[0]?.value !== BAD_KERNEL) throw new Error(`Expected the kernel first in ${JSON.stringify(common)}`);
    });
  const live = await sample(scaled(20, run), () => expectCaughtUp(server, cluster).then(() => ask('')));
  await untilRecorded(server);
  const past = await sample(scaled(20, run), () =>
    ask(`?at=${toTime(Math.round(from + Math.random() * (Date.now() - from)))}`),
  );
  return { live: percentile(live, 95), past: percentile(past, 95) };
}

/** What do the faulty nodes have in common, when seven in ten are? It leaves the cluster as it was. */
export const leads: Part = async (cluster, run) => {
  await cluster.setFaults(widespreadFaultOf);
  try {
    return await withServer(cluster, async (server) => {
      await plantCause(server, cluster);
      const { live, past } = await leadsMs(server, cluster, run);
      return [
        atMost('What the faulty nodes have in common (p95)', live, 500, duration),
        atMost('The same with `?at=` (p95)', past, 500, duration),
        atMost("Server's peak memory meanwhile", residentMiB(server).peak, 512, mebibytes),
      ];
    });
  } finally {
    await rewriteNodes(cluster, nodeObject);
    await cluster.setFaults(faultOf);
  }
};
