import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startLab } from '@/e2e/lab/lab';
import type { LabNode } from '@/e2e/lab/node';
import { ROOT } from '@/e2e/lab/root';
import { tool } from '@/e2e/lab/tools';
import { SOCKET_TABLES_PATH } from '@/lib/model/kubernetes-names';
import type { SocketTableSpec } from '@/lib/model/socket-table';

const PROCESSES = 3000;
const CONNECTIONS = 100_000;
const LISTENERS = 60;
const INTERVAL_MS = 5000;
/** By their end the agent has loaded and made its one search of every descriptor. */
const START_CYCLES = 2;
const MS_PER_TICK = 10;

/** User and system time of all threads. With `children`, that of the children it has waited for. */
function cpuMs(stat: string, { children = false } = {}): number {
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const first = children ? 13 : 11;
  return (Number(fields[first]) + Number(fields[first + 1])) * MS_PER_TICK;
}

async function fill(node: LabNode) {
  const sizes = [PROCESSES, CONNECTIONS, LISTENERS].map(String);
  const load = await node.start([tool('perl'), join(ROOT, 'bench/agent-load.pl'), ...sizes]);
  await load.untilOutput(/ready/);
  const count = Number(await node.run(['grep', '-c', ' 01 ', '/proc/net/tcp']));
  if (count < CONNECTIONS) throw new Error(`The node has only ${count} connections: ${load.output}`);
  // For the probes: a real kube-proxy, and stand-ins for kubelet and a component with TLS.
  await node.startKubeProxy();
  await node.startStranger({ name: 'kubelet', listen: [{ port: 10250 }, { port: 10248, address: '127.0.0.1' }] });
  await node.startStranger({ name: 'kube-scheduler', listen: [{ port: 10259, address: '127.0.0.1', tls: true }] });
}

/** The median of three runs. */
async function ssCpuMs(node: LabNode): Promise<number> {
  const runs = [];
  for (let run = 0; run < 3; run++) {
    const stat = await node.run(['sh', '-c', '"$1" -lntup > /dev/null; cat /proc/$$/stat', 'sh', tool('ss')]);
    runs.push(cpuMs(stat, { children: true }));
  }
  return runs.sort((a, b) => a - b)[1]!;
}

/** The agent at its default pace on a busy node. Its start and first full search count towards the average. */
export async function benchAgent({ minutes, progress }: { minutes: number; progress(text: string): void }) {
  const lab = await startLab();
  try {
    progress(`starting ${PROCESSES} processes with ${CONNECTIONS} connections`);
    const node = await lab.addNode('busy');
    await fill(node);
    const baselineMs = await ssCpuMs(node);
    progress(`one ss -lntup takes ${baselineMs} ms of CPU`);

    const agent = await node.startAgent(['--interval', `${INTERVAL_MS}ms`, '--heartbeat', '30s']);
    const cycles = Math.max(START_CYCLES + 1, Math.ceil((minutes * 60_000) / INTERVAL_MS));
    let spentMs = 0;
    let startMs = 0;
    let status = '';
    const mebibytes = (field: string) => Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) / 1024;
    for (let cycle = 1; cycle <= cycles; cycle++) {
      await sleep(INTERVAL_MS);
      spentMs = cpuMs(await node.run(['cat', `/proc/${agent.pid}/stat`]));
      if (cycle <= START_CYCLES) startMs = spentMs;
      status = await node.run(['cat', `/proc/${agent.pid}/status`]);
      progress(`agent cycle ${cycle} of ${cycles}: ${spentMs} ms of CPU so far, ${mebibytes('VmRSS').toFixed(1)} MiB`);
    }

    const { spec } = await lab.plane.api.get<{ spec: SocketTableSpec }>(`${SOCKET_TABLES_PATH}/${node.name}`);
    const owned = spec.listeners.filter(({ owners }) => owners.length > 0).length;
    if (owned < LISTENERS) throw new Error(`The agent reported only ${owned} listeners with owners: ${agent.output}`);

    const cycleMs = spentMs / cycles;
    const laterMs = (spentMs - startMs) / (cycles - START_CYCLES);
    return [
      {
        measure: `Agent's CPU per cycle over ${minutes} min, against one \`ss -lntup\``,
        value: `1/${(baselineMs / cycleMs).toFixed(1)} (${cycleMs.toFixed(0)} ms against ${baselineMs} ms; ${laterMs.toFixed(0)} ms without its start)`,
        target: 'at most 1/20',
        met: cycleMs <= baselineMs / 20,
      },
      {
        measure: "Agent's peak resident memory",
        value: `${mebibytes('VmHWM').toFixed(1)} MiB`,
        target: 'at most 64 MiB',
        met: mebibytes('VmHWM') <= 64,
      },
    ];
  } finally {
    await lab.stop();
  }
}
