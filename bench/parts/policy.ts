import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { scratchFolder } from '@/e2e/lab/tether';
import type { PolicyReview } from '@/lib/model/policy';
import type { BenchCluster } from '../cluster';
import { POOLS } from '../fleet-objects';
import { count, duration, median, sample, times } from '../measurement';
import { scaled, type Part } from '../part';
import { CLUSTER, cpuMs, expectWholeFleet, launchServer, residentMiB, untilRecorded } from '../server';

const RULES = 500;
const DAEMONS_A_POOL = 8;
const AT_MOST = 1.2;

/** It allows all that the fleet has open. The rules that do so come last, behind others on the same ports. */
function benchPolicy(): string {
  const daemons = POOLS.flatMap((pool, index) =>
    Array.from({ length: DAEMONS_A_POOL }, (_, daemon) => {
      const first = 12_000 + index * 100 + daemon * 5;
      return { owner: `${pool}-d${daemon}`, ports: [`${first}-${first + 4}`], nodes: `karpenter.sh/nodepool=${pool}` };
    }),
  );
  const needed = [
    ...Object.entries({
      kubelet: [10250],
      'kube-proxy': [10256, '30000-32767'],
      bird: [179],
      'kube-system/node-exporter': [9100],
      node_exporter: [9100],
      kernel: ['4789/udp'],
      'sshd.service': [22],
      rpcbind: [111, '111/udp'],
      'rpc.statd': ['ephemeral'],
    }).map(([owner, ports]) => ({ owner, ports })),
    { owner: 'worker', ports: ['ephemeral'], exposure: 'private' },
    ...daemons,
  ];
  const others = Array.from({ length: RULES - needed.length }, (_, index) => ({
    owner: [`tool-${index}`, `tool-${index}.service`, `team-${index}/tool`][index % 3],
    ports: [12_000 + index, index % 10 ? `${20_000 + index * 10}-${20_009 + index * 10}` : 'ephemeral'],
    nodes: index % 2 ? `topology.kubernetes.io/zone in (eu-west-1a,eu-west-1b),!team-${index}` : undefined,
    expires: '2100-01-01',
  }));
  return ['rules:', ...[...others, ...needed].map((rule) => `  - ${JSON.stringify(rule)}`), ''].join('\n');
}

async function startOnce(cluster: BenchCluster, flags: string[]) {
  const startedAt = performance.now();
  const server = await launchServer(cluster, flags);
  try {
    const [ms, cpu] = [performance.now() - startedAt, await cpuMs(server)];
    await expectWholeFleet(server, cluster);
    await untilRecorded(server);
    const { peak } = residentMiB(server);
    if (flags.length) {
      const { rules, nodeCount } = await server.api<PolicyReview>(`${CLUSTER}/policy`);
      if (rules.length !== RULES || nodeCount < cluster.size) throw new Error('The policy is not in force.');
    }
    return { ms, cpu, peak };
  } finally {
    await server.stop();
  }
}

export const policy: Part = async (cluster, run) => {
  const folder = scratchFolder('policy');
  const file = join(folder.path, 'policy.yaml');
  await writeFile(file, benchPolicy());
  const runs = await sample(scaled(3, run), async (index) => {
    run.progress(`starting the server without and with the policy, run ${index + 1}`);
    return [await startOnce(cluster, []), await startOnce(cluster, ['--policy', file])];
  });
  await folder.remove();

  function compare(what: string, field: 'ms' | 'cpu' | 'peak', format: (value: number) => string) {
    const [without, withPolicy] = [0, 1].map((side) => median(runs.map((pair) => pair[side]![field]))) as [
      number,
      number,
    ];
    return {
      measure: `${what} with a policy of ${RULES} rules, against none`,
      value: `${times(withPolicy / without)} (${format(withPolicy)} against ${format(without)})`,
      target: `at most ${AT_MOST}×`,
      met: withPolicy <= AT_MOST * without,
    };
  }
  return [
    compare('Start to ready', 'ms', duration),
    compare('CPU time until ready', 'cpu', duration),
    compare('Peak memory', 'peak', (mib) => `${count(mib)} MiB`),
  ];
};
