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
import { openHistory } from '@/lib/history/open';
import { toTime } from '@/lib/model/primitives';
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

/** The server's own cluster and history, with default settings, on a clock that `pass` moves. It begins with healthy nodes. */
export async function simulatedCluster(names, overrides = {}) {
  let clock = START;
  const now = () => clock;
  const onError = (error) => {
    throw error;
  };
  const history = await openHistory({ retentionMs: 2 * 86_400_000, now, onError });
  const settings = { catalog, graceMs: 30_000, silentAfterMs: 90_000, ...overrides };
  /** What the API server holds, for the lists after a restart. */
  const objects = new Map();
  /** The agents that run, by the second of the half-minute at which they renew. */
  const agents = Array.from({ length: HEARTBEAT_S }, () => new Set());
  const renew = (node) => c.apply('lease', node, { node, renewTime: toTime(clock), writtenAt: clock });

  const c = {
    history,
    settings,
    now,
    cluster: undefined,
    get: (kind, key) => objects.get(`${kind} ${key}`)?.value,
    apply(kind, key, value) {
      if (value) objects.set(`${kind} ${key}`, { kind, key, value });
      else objects.delete(`${kind} ${key}`);
      c.cluster?.apply({ kind, key, value });
    },
    publish: (node, spec) => c.apply('table', node, spec && { node, spec }),
    setNode: (name, changes) => c.apply('node', name, { ...c.get('node', name), ...changes }),
    setPod: (pod) => c.apply('pod', `${pod.namespace}/${pod.name}`, pod),
    addNode(name, spec, rest = {}) {
      c.apply('node', name, kubeNode({ name, uid: name, ready: true, createdAt: toTime(clock), ...rest }));
      if (spec) c.startAgent(name, spec);
    },
    startAgent(name, spec) {
      c.stopAgent(name);
      c.publish(name, spec);
      renew(name);
      agents[(clock / 1000) % HEARTBEAT_S].add(name);
    },
    stopAgent: (name) => agents.forEach((running) => running.delete(name)),
    silence(group) {
      const times = { createdAt: toTime(clock), expiresAt: toTime(clock + 3_600_000) };
      c.cluster.setSilences([{ id: 's', findings: [], group, reason: 'known', ...times }]);
    },
    async pass(seconds, each = async () => {}) {
      for (let second = 0; second < seconds; second++) {
        clock += 1000;
        agents[(clock / 1000) % HEARTBEAT_S].forEach(renew);
        c.cluster?.update();
        await each();
      }
    },
    /** Stops the server, if it runs, and starts it after `downSeconds`. */
    async restart(downSeconds = 0, whileDown = undefined) {
      c.cluster?.connection({ state: 'lost', problems: [] });
      await history.flush();
      c.cluster = undefined;
      await c.pass(downSeconds, whileDown);
      const about = { name: 'prod', title: 'prod', source: 'kubernetes' };
      const cluster = new WatchedCluster({ ...about, settings, history, now, onError });
      cluster.identify('uid');
      await cluster.restoring;
      for (const change of objects.values()) cluster.apply(change);
      cluster.connection({ state: 'connected', problems: [] });
      cluster.update();
      c.cluster = cluster;
    },
  };
  for (const name of names) c.addNode(name, TABLES.healthy, { createdAt: toTime(START - 86_400_000) });
  await c.restart();
  await c.pass(HEARTBEAT_S);
  return c;
}
