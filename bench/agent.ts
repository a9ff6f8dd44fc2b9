import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { startLab, type Lab } from '@/e2e/lab/lab';
import type { LabNode } from '@/e2e/lab/node';
import { portmap } from '@/e2e/lab/portmap';
import { ROOT } from '@/e2e/lab/root';
import { scratchFolder } from '@/e2e/lab/tether';
import { tool } from '@/e2e/lab/tools';
import { published, startPerl } from '@/e2e/system/agent.fixture';
import { iptablesRules, nftablesRules } from './agent-services';
import { cpuMs, INTERVAL_MS, measureAgent } from './agent-usage';
import { count, duration, median, sample, timed, type Measurement, type Progress } from './measurement';

const PROCESSES = 3000;
const CONNECTIONS = 100_000;
const LISTENERS = 60;
const SERVICES = 10_000;

type Run = { minutes: number; progress: Progress };
type Scenario = (lab: Lab, node: LabNode, run: Run) => Promise<Measurement[]>;

/** Fills the node, and gives the CPU time of `ss -lntup` there: the median of three runs. */
async function makeBusy(node: LabNode, progress: Progress): Promise<number> {
  progress(`starting ${PROCESSES} processes with ${CONNECTIONS} connections`);
  const sizes = [PROCESSES, CONNECTIONS, LISTENERS].map(String);
  const load = await node.start([tool('perl'), join(ROOT, 'bench/agent-load.pl'), ...sizes]);
  await load.untilOutput(/ready/);
  const found = Number(await node.run(['grep', '-c', ' 01 ', '/proc/net/tcp']));
  if (found < CONNECTIONS) throw new Error(`The node has only ${found} connections: ${load.output}`);
  // For the probes: stand-ins for kubelet and a component with TLS.
  await node.startStranger({ name: 'kubelet', listen: [{ port: 10250 }, { port: 10248, address: '127.0.0.1' }] });
  await node.startStranger({ name: 'kube-scheduler', listen: [{ port: 10259, address: '127.0.0.1', tls: true }] });
  const ss = () => node.run(['sh', '-c', '"$1" -lntup > /dev/null; cat /proc/$$/stat', 'sh', tool('ss')]);
  return median((await sample(3, ss)).map(cpuMs));
}

const againstSs = (where: string, cycleMs: number, ssMs: number): Measurement => ({
  measure: `Agent's CPU per cycle, with its children, against one \`ss -lntup\`, ${where}`,
  value: `1/${(ssMs / cycleMs).toFixed(1)} (${cycleMs.toFixed(0)} ms against ${ssMs} ms)`,
  target: 'at most 1/20',
  met: cycleMs <= ssMs / 20,
});

const services =
  (backend: 'iptables-nft' | 'iptables-legacy' | 'nftables'): Scenario =>
  async (lab, node, { minutes, progress }) => {
    progress(`loading ${count(SERVICES)} Services into ${backend}`);
    const file = join(scratchFolder('rules').path, backend);
    const native = backend === 'nftables';
    writeFileSync(file, (native ? nftablesRules : iptablesRules)(SERVICES));
    await node.run(native ? [tool('nft'), '-f', file] : [join(dirname(tool('iptables')), `${backend}-restore`), file]);
    // The real kube-proxy would delete rules for which the cluster has no Service.
    await node.startStranger({ name: 'kube-proxy', listen: [{ port: 10256 }, { port: 10249, address: '127.0.0.1' }] });
    const addPod = (nth: number) =>
      portmap(node, 'ADD', {
        containerId: `pod${nth}`,
        podAddress: `10.244.0.${nth}`,
        hostPort: 8000 + nth,
        backend: native ? undefined : backend,
      });
    await addPod(1);
    const ssMs = await makeBusy(node, progress);

    const { until } = published(lab, node);
    const untilRules = (wanted: number) =>
      until('the rules', ({ forwarding }) => forwarding?.rules.length === wanted && !forwarding.partial);
    const { cycleMs, memory, result } = await measureAgent(node, minutes, progress, async () => {
      // Just after the agent's first read, so that the wait is the longest possible.
      await untilRules(1);
      await addPod(2);
      return timed(() => untilRules(2));
    });
    const { spec } = await published(lab, node).table();
    const owned = spec.listeners.filter(({ owners }) => owners.length > 0).length;
    if (owned < LISTENERS) throw new Error(`The agent reported only ${owned} listeners with owners`);
    const where = `with ${count(SERVICES)} Services in ${backend}`;
    const measure = `A new rule, until it is in the table, ${where}`;
    const latency = { measure, value: duration(result!), target: 'at most 60 s', met: result! <= 60_000 };
    return [againstSs(where, cycleMs, ssMs), memory(where), latency];
  };

const udp: Scenario = async (lab, node, { minutes, progress }) => {
  await startPerl(
    node,
    `pipe R, W;
    for $n (1 .. 50) { next if fork; @s = map { IO::Socket::INET->new(Proto => 'udp', LocalPort => 1000 * $n + $_) or die $! } 0 .. 999; close W; sleep }
    close W; <R>`,
  );
  const { cycleMs, memory } = await measureAgent(node, minutes, progress);
  const { spec } = await published(lab, node).table();
  const sockets = spec.listeners.length + (spec.omitted?.listeners ?? 0);
  if (sockets !== 50_000) throw new Error(`The agent counted ${sockets} sockets`);
  const share = (100 * cycleMs) / INTERVAL_MS;
  const where = 'with 50,000 UDP sockets';
  const value = `${share.toFixed(1)}% of a core`;
  return [{ measure: `Agent's CPU ${where}`, value, target: 'at most 25%', met: share <= 25 }, memory(where)];
};

const shortLived: Scenario = async (lab, node, { minutes, progress }) => {
  await startPerl(node, '$s = listener(7000); fork or do { while (1) { @s = map { listener(0) } 1 .. 500; sleep 3 } }');
  const { cycles, memory } = await measureAgent(node, minutes, progress);
  const { spec, metadata } = await published(lab, node).table();
  if (!spec.listeners.some(({ port }) => port === 7000)) throw new Error('The lasting listener is missing');
  const where = 'with 500 short-lived TCP listeners';
  const value = `${metadata.generation} in ${cycles} scans`;
  const target = 'at most 3, all at the start';
  return [{ measure: `Writes of the table ${where}`, value, target, met: metadata.generation <= 3 }, memory(where)];
};

export const SCENARIOS = {
  agent: services('iptables-nft'),
  'agent-nftables': services('nftables'),
  'agent-legacy': services('iptables-legacy'),
  'agent-udp': udp,
  'agent-churn': shortLived,
};

/** The parts of the benchmark that need one node and no fleet. */
export const AGENT_PARTS = Object.keys(SCENARIOS) as (keyof typeof SCENARIOS)[];

export async function benchAgent(part: keyof typeof SCENARIOS, run: Run): Promise<Measurement[]> {
  const lab = await startLab();
  try {
    return await SCENARIOS[part](lab, await lab.addNode('measured'), run);
  } finally {
    await lab.stop();
  }
}
