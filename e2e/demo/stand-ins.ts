import type { Listen } from '@/e2e/lab/stranger';

/** A program that holds a component's ports and answers its probes. It runs in a pod or under a systemd unit. */
export type StandIn = { name: string; listen: Listen[] } & (
  | { unit: string }
  | { pod: string; namespace?: string; static?: boolean; declares?: number[]; image?: string }
);

const everywhere = (port: number, rest?: Partial<Listen>): Listen => ({ port, address: '0.0.0.0', ...rest });
const loopback = (port: number, rest?: Partial<Listen>): Listen => ({ port, address: '127.0.0.1', ...rest });
const tls = { tls: true };

/** What runs before kubelet does. */
export const SYSTEM: StandIn[] = [
  { name: 'sshd', unit: 'ssh', listen: [everywhere(22)] },
  { name: 'containerd', unit: 'containerd', listen: [loopback(0)] },
];

const KUBELET: StandIn = { name: 'kubelet', unit: 'kubelet', listen: [everywhere(10250), loopback(10248)] };

export const KUBERNETES: StandIn[] = [
  KUBELET,
  { name: 'calico-node', pod: 'calico-node', listen: [loopback(9099, { status: 204, body: '' })] },
  { name: 'node_exporter', pod: 'node-exporter', namespace: 'monitoring', declares: [9100], listen: [everywhere(9100)] },
];

const staticPod = (name: string, listen: Listen[]): StandIn => ({ name, pod: name, static: true, listen });

export const CONTROL_PLANE: StandIn[] = [
  staticPod('kube-apiserver', [everywhere(6443, tls)]),
  staticPod('kube-controller-manager', [loopback(10257, tls)]),
  staticPod('kube-scheduler', [loopback(10259, tls)]),
  staticPod('etcd', [everywhere(2379), everywhere(2380), loopback(2381, { body: '{"health":"true"}' })]),
];

export const INGRESS: StandIn[] = [
  {
    name: 'nginx',
    pod: 'edge-proxy',
    namespace: 'ingress',
    declares: [80, 443],
    listen: [everywhere(80), everywhere(443)],
  },
];

export const problemDetector = (port: number): StandIn => ({
  name: 'node-problem-detector',
  pod: 'node-problem-detector',
  image: `node-problem-detector:${port === 10256 ? 'v0.4.0' : 'v0.8.20'}`,
  listen: [loopback(port)],
});

export const withReadOnlyPort = (standIn: StandIn): StandIn =>
  standIn === KUBELET ? { ...KUBELET, listen: [...KUBELET.listen, everywhere(10255)] } : standIn;

export const DEBUGGER: StandIn = { name: 'dlv', unit: 'debug-checkout', listen: [everywhere(2345)] };
