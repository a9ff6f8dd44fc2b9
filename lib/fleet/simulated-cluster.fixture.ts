import {
  catalog,
  DETECTOR,
  HEALTHY,
  KUBELET,
  KUBELET_SOCKETS,
  kubeNode,
  proc,
  PROXY,
  PROXY_METRICS,
  socket,
} from '@/lib/diagnosis/node.fixture';
import type { History } from '@/lib/history/history';
import { openHistory } from '@/lib/history/open';
import type { Change, ChangeValues } from '@/lib/model/change';
import type { KubeNode, Pod } from '@/lib/model/objects';
import { toTime } from '@/lib/model/primitives';
import type { SocketTableSpec } from '@/lib/model/socket-table';
import type { LiveSettings } from './cluster-state';
import { WatchedCluster } from './watched-cluster';

export const START = Date.UTC(2026, 2, 2);
const HEARTBEAT_S = 30;

export const TABLES = {
  healthy: { listeners: HEALTHY, instances: [KUBELET, PROXY] },
  twice: { listeners: HEALTHY, instances: [KUBELET, PROXY, proc('kube-proxy', 777)] },
  withoutProxy: { listeners: KUBELET_SOCKETS, instances: [KUBELET] },
  withoutKubelet: { listeners: [PROXY_METRICS, socket(10256, PROXY)], instances: [PROXY] },
  taken: (holder = DETECTOR) => ({
    listeners: [...KUBELET_SOCKETS, PROXY_METRICS, socket('127.0.0.1:10256', holder)],
    instances: [KUBELET, PROXY, holder],
  }),
};

function onError(error: unknown) {
  throw error;
}

/** The server's own cluster and history, with default settings, on a clock that `pass` moves. */
export class SimulatedCluster {
  history!: History;
  /** Undefined while the server is down. */
  cluster?: WatchedCluster;
  readonly settings: LiveSettings = { catalog, graceMs: 30_000, silentAfterMs: 90_000 };
  private clock = START;
  /** What the API server holds, for the lists after a restart. */
  private readonly objects = new Map<string, Change>();
  /** The agents that run, by the second of the half-minute at which they renew. */
  private readonly agents = Array.from({ length: HEARTBEAT_S }, () => new Set<string>());

  readonly now = () => this.clock;

  apply<Kind extends Change['kind']>(kind: Kind, key: string, value?: ChangeValues[Kind]) {
    const change = { kind, key, value } as Change;
    if (value) this.objects.set(`${kind} ${key}`, change);
    else this.objects.delete(`${kind} ${key}`);
    this.cluster?.apply(change);
  }

  publish(node: string, spec: SocketTableSpec) {
    this.apply('table', node, { node, spec });
  }

  setNode(name: string, changes: Partial<KubeNode>) {
    this.apply('node', name, { ...(this.objects.get(`node ${name}`)!.value as KubeNode), ...changes });
  }

  setPod(pod: Pod) {
    this.apply('pod', `${pod.namespace}/${pod.name}`, pod);
  }

  /** Without a table, it has no agent yet. */
  addNode(name: string, spec: SocketTableSpec | undefined, rest?: Partial<KubeNode>) {
    this.apply('node', name, kubeNode({ name, uid: name, ready: true, createdAt: toTime(this.clock), ...rest }));
    if (spec) this.startAgent(name, spec);
  }

  removeNode(name: string) {
    this.stopAgent(name);
    for (const kind of ['node', 'table', 'lease'] as const) this.apply(kind, name);
  }

  startAgent(name: string, spec?: SocketTableSpec) {
    this.stopAgent(name);
    if (spec) this.publish(name, spec);
    this.renew(name);
    this.renewingNow().add(name);
  }

  stopAgent(name: string) {
    for (const running of this.agents) running.delete(name);
  }

  silence(group: string) {
    const times = { createdAt: toTime(this.clock), expiresAt: toTime(this.clock + 3_600_000) };
    this.cluster!.setSilences([{ id: 's', findings: [], group, reason: 'known', ...times }]);
  }

  async pass(seconds: number, each?: () => Promise<unknown>) {
    for (let second = 0; second < seconds; second++) {
      this.clock += 1000;
      for (const name of this.renewingNow()) this.renew(name);
      this.cluster?.update();
      await each?.();
    }
  }

  async stop() {
    this.cluster?.connection({ state: 'lost', problems: [] });
    this.cluster = undefined;
    await this.history.flush();
  }

  async restart() {
    await this.stop();
    const { settings, history, now } = this;
    const cluster = new WatchedCluster({
      name: 'prod',
      title: 'prod',
      source: 'kubernetes',
      settings,
      history,
      now,
      onError,
    });
    cluster.identify('uid');
    await cluster.restoring;
    for (const change of this.objects.values()) cluster.apply(change);
    cluster.connection({ state: 'connected', problems: [] });
    cluster.update();
    this.cluster = cluster;
  }

  private renewingNow() {
    return this.agents[(this.clock / 1000) % HEARTBEAT_S]!;
  }

  private renew(node: string) {
    this.apply('lease', node, { node, renewTime: toTime(this.clock), writtenAt: this.clock });
  }
}

/** Its nodes are healthy and a day old. */
export async function simulatedCluster(
  names: string[],
  { policy, ...place }: { dataDir?: string } & Pick<LiveSettings, 'policy'> = {},
) {
  const simulated = new SimulatedCluster();
  simulated.settings.policy = policy;
  simulated.history = await openHistory({ ...place, retentionMs: 2 * 86_400_000, now: simulated.now, onError });
  for (const name of names) simulated.addNode(name, TABLES.healthy, { createdAt: toTime(START - 86_400_000) });
  await simulated.restart();
  await simulated.pass(HEARTBEAT_S);
  return simulated;
}
