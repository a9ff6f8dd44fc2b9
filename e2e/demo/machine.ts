import { createHash } from 'node:crypto';
import type { Lab } from '@/e2e/lab/lab';
import type { NodeProgram } from '@/e2e/lab/namespaces';
import type { LabNode, NodeOptions } from '@/e2e/lab/node';
import { SYSTEM, type StandIn } from './stand-ins';

export type Pool = { name: string; proxy: '1.34' | '1.17'; labels?: Record<string, string>; runs: StandIn[] };

const POD_SUFFIX_LETTERS = 'bcdfghjklmnpqrstvwxz2456789';
const digest = (text: string) => createHash('sha256').update(text).digest();

/** A lab node that looks like one of a real fleet, with pods and systemd units for its programs. */
export class Machine {
  proxy?: NodeProgram;
  private proxyStarts = 0;

  private constructor(
    readonly node: LabNode,
    private readonly pool: Pool,
  ) {}

  /** Up to the point where kubelet would start. The agent runs under systemd, at its default pace. */
  static async boot(lab: Lab, pool: Pool, number: number, options: NodeOptions = {}): Promise<Machine> {
    const name = `${pool.name}-${String(number).padStart(2, '0')}`;
    const labels = { 'topology.kubernetes.io/zone': `zone-${'abc'[number % 3]}`, ...pool.labels };
    const kubeletVersion = pool.proxy === '1.17' ? 'v1.17.5' : undefined;
    const node = await lab.addNode(name, { pool: pool.name, labels, kubeletVersion, ...options });
    // The counter belongs to the node's PID namespace. Without this, every node would show the same pids.
    await node.run(['sh', '-c', `echo ${600 + (digest(name).readUInt16BE() % 3000)} > /proc/sys/kernel/ns_last_pid`]);
    const machine = new Machine(node, pool);
    await machine.run(SYSTEM);
    return machine;
  }

  async startAgent() {
    const agent = await this.node.startAgent(['--interval', '5s', '--heartbeat', '30s']);
    await agent.untilOutput(/"msg":"publishing"/);
  }

  async run(standIns: StandIn[]): Promise<NodeProgram[]> {
    const programs = [];
    for (const standIn of standIns) {
      const { name, listen } = standIn;
      programs.push(await this.node.startStranger({ name, listen, cgroup: await this.cgroupFor(standIn) }));
    }
    return programs;
  }

  /** A new container of the kube-proxy pod. If the last one's process still runs, it becomes an orphan. */
  async startProxy() {
    const pod = { name: this.podName('kube-proxy'), container: 'kube-proxy', restarts: this.proxyStarts++ };
    this.proxy = await this.node.startKubeProxy({ version: this.pool.proxy, cgroup: await this.node.applyPod(pod) });
  }

  private podName(workload: string): string {
    const bytes = [...digest(`${this.node.name}/${workload}`).subarray(0, 5)];
    return `${workload}-${bytes.map((byte) => POD_SUFFIX_LETTERS[byte % POD_SUFFIX_LETTERS.length]).join('')}`;
  }

  private async cgroupFor(standIn: StandIn): Promise<string> {
    if ('unit' in standIn) return `/system.slice/${standIn.unit}.service`;
    const { pod, namespace, declares, image } = standIn;
    const identity = standIn.static
      ? { name: `${pod}-${this.node.name}`, owner: { kind: 'Node', name: this.node.name } }
      : { name: this.podName(pod) };
    return this.node.applyPod({ ...identity, namespace, container: pod, ports: declares, image });
  }
}
