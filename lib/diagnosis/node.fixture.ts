import { Catalog } from '@/lib/catalog/catalog';
import { normalizeAddress } from '@/lib/model/address';
import type { BindError } from '@/lib/model/bind-error';
import type { ClusterFacts, NodeView } from '@/lib/model/node-view';
import type { KubeNode, Pod, PodPort, Service, ServicePort } from '@/lib/model/objects';
import type { Protocol } from '@/lib/model/port';
import type { Probe, Process, Socket, SocketTableSpec } from '@/lib/model/socket-table';
import { joinNodeView, type NodeParts } from '@/lib/objects/join';
import { diagnoseCluster } from './diagnose';

export const catalog = new Catalog();

export const proc = (name: string, pid: number, rest?: Partial<Process>): Process => ({ name, pid, ...rest });

/** Reads `10256`, `127.0.0.1:10249` and `udp 0.0.0.0:53`. */
function endpoint(text: string | number) {
  const [, protocol = 'tcp', address = '::', port] = /^(?:(udp) )?(?:(.+):)?(\d+)$/.exec(String(text))!;
  return { protocol: protocol as Protocol, address: normalizeAddress(address), port: Number(port) };
}

export const socket = (at: string | number, ...owners: Process[]): Socket => ({ ...endpoint(at), owners });

export const KUBELET = proc('kubelet', 400);
export const PROXY = proc('kube-proxy', 500);
export const DETECTOR = proc('node-problem-de', 300);
export const KUBELET_SOCKETS = [socket(10250, KUBELET), socket('127.0.0.1:10248', KUBELET)];
export const PROXY_METRICS = socket('127.0.0.1:10249', PROXY);
export const HEALTHY = [...KUBELET_SOCKETS, PROXY_METRICS, socket(10256, PROXY)];
export const FILTERED = { tcp: false, udp: false, sctp: false, processes: false };

export const bindError = (at: string | number, rest?: Partial<BindError>): BindError => ({
  ...endpoint(at),
  cause: 'address-in-use',
  source: 'log',
  message: `listen ${at}: bind failed`,
  count: 1,
  ...rest,
});

export const PROXY_EVENT = bindError('0.0.0.0:10256', {
  source: 'event',
  reason: 'FailedToStartProxierHealthcheck',
  count: 7311,
});

export const probe = (port: number, path: string, reply: Partial<Probe>): Probe => ({
  address: '127.0.0.1',
  port,
  path,
  ...reply,
});
export const proxyReply = (status: number, flags?: Probe['flags']) => ({
  status,
  keys: ['currentTime', 'lastUpdated'],
  flags,
});

export const kubeNode = (rest?: Partial<KubeNode>): KubeNode => ({
  name: 'node',
  labels: {},
  taints: [],
  addresses: ['192.0.2.10'],
  cordoned: false,
  leaving: false,
  platform: 'linux',
  ...rest,
});

const hex = (text: string, length: number) => Buffer.from(text).toString('hex').padEnd(length, '0').slice(0, length);

/** A ready host-network pod `apps/<workload>-x1` with one container. */
export function pod(
  workload: string,
  ports: (number | (Partial<PodPort> & { port: number }))[],
  rest?: Partial<Pod>,
): Pod {
  const via = rest?.hostNetwork === false ? 'host-port' : 'container-port';
  return {
    namespace: 'apps',
    name: `${workload}-x1`,
    uid: hex(workload, 32),
    workload: { kind: 'DaemonSet', name: workload },
    hostNetwork: true,
    phase: 'Running',
    terminating: false,
    ports: ports.map((port) => ({
      protocol: 'tcp',
      container: workload,
      via,
      ...(typeof port === 'number' ? { port } : port),
    })),
    containers: [{ name: workload, id: hex(workload, 64), running: true, ready: true, restarts: 0 }],
    ...rest,
  };
}

export const crashing = (healthy: Pod): Pod => ({
  ...healthy,
  containers: healthy.containers.map((container) => ({
    ...container,
    running: false,
    ready: false,
    restarts: 9,
    reason: 'CrashLoopBackOff',
  })),
});

export const inPod = ({ uid, containers }: Pod, containerId = containers[0]!.id) => ({
  cgroup: `/kubepods/burstable/pod${uid}/${containerId}`,
});
export const inUnit = (unit: string) => ({ cgroup: `/system.slice/${unit}` });

export const service = (port: number, rest?: Partial<ServicePort>, dualStack = false): Service => ({
  namespace: 'shop',
  name: 'front',
  dualStack,
  ports: [{ protocol: 'tcp', port, via: 'node-port', ...rest }],
});

type Extras = Partial<Omit<NodeParts, 'spec' | 'logErrors'> & SocketTableSpec> & { errors?: BindError[] };

export function live(listeners: Socket[], { errors = [], ...rest }: Extras = {}): NodeView {
  const spec = { listeners, ...rest };
  return joinNodeView({ name: 'node', sight: 'live', pods: [], events: [], logErrors: errors, spec, ...rest }, catalog);
}

export const pasted = (listeners: Socket[], rest?: Extras) => live(listeners, { sight: 'capture', ...rest });

/** Nodes called peer-0, peer-1, … */
export const peers = (count: number, listeners: Socket[], rest?: Extras) =>
  Array.from({ length: count }, (_, index) => live(listeners, { name: `peer-${index}`, ...rest }));

export const diagnose = (nodes: NodeView | NodeView[], rest?: Partial<ClusterFacts>) =>
  diagnoseCluster('test', { nodes: [nodes].flat(), services: [], pendingPods: [], ...rest }, { catalog });

export const kindsOf = (...input: Parameters<typeof diagnose>) => diagnose(...input).map(({ kind }) => kind);

export const tcp = (...ports: number[]) => ports.map((port) => ({ protocol: 'tcp', port }));
