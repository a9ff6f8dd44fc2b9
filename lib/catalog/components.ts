import type { Component, ComponentPort } from './component';

const tcp = (port: number, ...traits: Partial<ComponentPort>[]): ComponentPort =>
  Object.assign({ protocol: 'tcp', port } as const, ...traits);
const udp = (port: number, ...traits: Partial<ComponentPort>[]): ComponentPort => ({
  ...tcp(port, ...traits),
  protocol: 'udp',
});
const setBy = (setting: string) => ({ setting });
/** kube-proxy ignores its flags once it has a config file, and kubelet has deprecated them. */
const configuredBy = (field: string, flag: string) =>
  setBy(`set ${field} in its config file, or ${flag} if it has none`);
const loopback = { scope: 'loopback' } as const;
const linkLocal = { scope: 'link-local' } as const;
const optional = { optional: true };

const ok = { text: ['ok'] };
const proxyHealth = { keys: ['currentTime', 'lastUpdated'] };
const CORE = [
  'kubelet',
  'kube-proxy',
  'kube-apiserver',
  'kube-controller-manager',
  'kube-scheduler',
  'cloud-controller-manager',
  'etcd',
];

const controller = (name: string, port: number): Component => ({
  name,
  processes: [name],
  ports: [tcp(port, loopback, setBy('--secure-port'))],
  probes: [{ port, path: '/healthz', tls: true, reply: ok }],
  singleton: 'process',
});

/** Default ports. All are configurable, so a component that listens elsewhere is not at fault. */
export const COMPONENTS: Component[] = [
  {
    name: 'kubelet',
    processes: ['kubelet'],
    ports: [
      tcp(10250, configuredBy('port', '--port')),
      tcp(10248, loopback, configuredBy('healthzPort', '--healthz-port')),
      tcp(10255, optional, configuredBy('readOnlyPort', '--read-only-port')),
    ],
    probes: [{ port: 10248, path: '/healthz', reply: ok }],
    singleton: 'process',
    expected: 'every-node',
  },
  {
    name: 'kube-proxy',
    processes: ['kube-proxy'],
    ports: [
      tcp(10256, configuredBy('healthzBindAddress', '--healthz-bind-address')),
      tcp(10249, loopback, configuredBy('metricsBindAddress', '--metrics-bind-address')),
    ],
    probes: [
      { port: 10256, path: '/healthz', reply: proxyHealth },
      { port: 10256, path: '/livez', reply: proxyHealth },
      { port: 10249, path: '/proxyMode', informational: true },
    ],
    singleton: 'process',
    expected: 'every-node',
  },
  {
    name: 'kube-apiserver',
    processes: ['kube-apiserver'],
    ports: [tcp(6443, setBy('--secure-port'))],
    probes: [{ port: 6443, path: '/livez', tls: true, reply: ok }],
    singleton: 'process',
  },
  controller('kube-controller-manager', 10257),
  controller('kube-scheduler', 10259),
  controller('cloud-controller-manager', 10258),
  {
    name: 'etcd',
    processes: ['etcd'],
    ports: [
      tcp(2379, setBy('--listen-client-urls')),
      tcp(2380, setBy('--listen-peer-urls')),
      tcp(2381, loopback, optional, setBy('--listen-metrics-urls')),
    ],
    probes: [{ port: 2381, path: '/health', reply: { keys: ['health'] } }],
  },
  {
    name: 'node-problem-detector',
    processes: ['node-problem-detector'],
    ports: [tcp(20256, loopback, setBy('--port')), tcp(20257, optional, setBy('--prometheus-port'))],
    probes: [{ port: 20256, path: '/healthz', reply: ok }],
    singleton: 'process',
  },
  {
    name: 'node_exporter',
    processes: ['node_exporter', 'prometheus-node-exporter', 'node-exporter'],
    ports: [tcp(9100, setBy('--web.listen-address'))],
  },
  {
    name: 'kube-rbac-proxy',
    processes: ['kube-rbac-proxy'],
    ports: [tcp(9100, optional, setBy('--secure-listen-address'))],
  },
  {
    name: 'calico-node',
    processes: ['calico-node'],
    ports: [tcp(9099, loopback, setBy('FELIX_HEALTHPORT')), tcp(9091, optional, setBy('FELIX_PROMETHEUSMETRICSPORT'))],
    probes: [
      { port: 9099, path: '/liveness' },
      { port: 9099, path: '/readiness' },
    ],
    singleton: 'container',
    expected: 'peers',
    replaces: ['kube-proxy'],
    replacesOnlyOnPort: true,
  },
  { name: 'bird', processes: ['bird', 'bird6'], ports: [tcp(179)] },
  { name: 'calico-typha', processes: ['calico-typha'], ports: [tcp(5473)] },
  {
    name: 'cilium-agent',
    processes: ['cilium-agent'],
    ports: [
      tcp(9879, loopback, setBy('--agent-health-port')),
      tcp(4240, optional, setBy('--cluster-health-port')),
      tcp(4244, optional, setBy('--hubble-listen-address')),
      tcp(9962, optional, setBy('--prometheus-serve-addr')),
      tcp(10256, optional, setBy('--kube-proxy-replacement-healthz-bind-address')),
    ],
    probes: [{ port: 9879, path: '/healthz' }],
    singleton: 'process',
    expected: 'peers',
    replaces: ['kube-proxy'],
  },
  {
    name: 'cilium-operator',
    processes: ['cilium-operator', 'cilium-operator-generic', 'cilium-operator-aws', 'cilium-operator-azure'],
    ports: [tcp(9234, loopback), tcp(9963, optional)],
  },
  { name: 'cilium-envoy', processes: ['cilium-envoy'], ports: [tcp(9964, optional)] },
  { name: 'tunnel', processes: [], ports: [8472, 4789, 6081, 51820, 51821, 51871].map((port) => udp(port, optional)) },
  {
    name: 'node-local-dns',
    processes: ['node-cache'],
    ports: [tcp(53, linkLocal), udp(53, linkLocal), tcp(8080, linkLocal), tcp(9253, optional), tcp(9353, optional)],
    probes: [{ port: 8080, path: '/health' }],
    singleton: 'process',
    expected: 'peers',
  },
  { name: 'metallb-speaker', processes: ['speaker'], ports: [tcp(7946), udp(7946), tcp(7472, setBy('--port'))] },
  {
    name: 'kube-router',
    processes: ['kube-router'],
    ports: [tcp(20244, setBy('--health-port')), tcp(179, optional)],
    probes: [{ port: 20244, path: '/healthz', reply: { text: ['OK'] } }],
    singleton: 'process',
    expected: 'peers',
    replaces: ['kube-proxy'],
  },
  {
    name: 'aws-node',
    processes: ['aws-k8s-agent'],
    ports: [tcp(50051, loopback), tcp(61678, optional)],
    singleton: 'process',
    expected: 'peers',
  },
  {
    name: 'eks-pod-identity-agent',
    processes: ['eks-pod-identity-agent'],
    ports: [tcp(80, linkLocal), tcp(2703, loopback, setBy('--probe-port'))],
  },
  {
    name: 'csi-livenessprobe',
    processes: ['livenessprobe'],
    ports: [9808, 9809, 9909].map((port) => tcp(port, optional, setBy('--health-port'))),
  },
  {
    name: 'ingress-nginx',
    processes: ['nginx-ingress-controller'],
    ports: [
      tcp(10254, setBy('--healthz-port')),
      tcp(80, optional, setBy('--http-port')),
      tcp(443, optional, setBy('--https-port')),
      tcp(8181, optional, setBy('--default-server-port')),
      ...[10245, 10246, 10247].map((port) => tcp(port, loopback, optional)),
    ],
    probes: [{ port: 10254, path: '/healthz', reply: ok }],
  },
  // ingress-nginx serves its traffic, and two of its loopback ports, from nginx children.
  {
    name: 'nginx',
    processes: ['nginx'],
    ports: [80, 443, 8181, 10246, 10247].map((port) => tcp(port, optional, setBy('its listen directive'))),
  },
  { name: 'k3s', processes: ['k3s', 'k3s-server', 'k3s-agent'], ports: [], expected: 'peers', embeds: CORE },
  { name: 'microk8s', processes: ['kubelite'], ports: [], expected: 'peers', embeds: CORE },
  { name: 'hyperkube', processes: ['hyperkube'], ports: [], embeds: CORE.filter((name) => name !== 'etcd') },
  { name: 'rke2', processes: ['rke2'], ports: [tcp(9345, optional)] },
  { name: 'ovnkube', processes: ['ovnkube'], ports: [tcp(10256, optional)], replaces: ['kube-proxy'] },
  { name: 'containerd', processes: ['containerd'], ports: [tcp(10010, loopback, optional)] },
  { name: 'crio', processes: ['crio'], ports: [tcp(10010, loopback, optional)] },
];
