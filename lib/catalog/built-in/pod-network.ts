import type { Component } from '@/lib/catalog/component';
import {
  addressFrom,
  byDefault,
  github,
  kernel,
  loopback,
  nameOnly,
  ON,
  ON_OR_UNSET,
  optional,
  setBy,
  tcp,
  udp,
  when,
} from './notation';

const CALICO = github('kubernetes-sigs/kubespray/roles/network_plugin/calico/templates/calico-node.yml.j2');
const CILIUM = github('cilium/cilium/Documentation/operations/system_requirements.rst');
const ANTREA = github('antrea-io/antrea/docs/network-requirements.md');
const RKE2 = github('rancher/rke2-docs/docs/install/requirements.md');

const cniDaemon = { cni: true, singleton: 'process', expected: 'peers' } as const;

/** Before 1.14, `tunnel` did the work of the other two settings. */
const ciliumTunnel = (port: number, ...protocols: string[]) =>
  udp(
    port,
    kernel,
    setBy('--tunnel-port'),
    when({ 'routing-mode': ['', 'tunnel'], 'tunnel-protocol': protocols, tunnel: ['', ...protocols] }),
  );
const antreaTunnel = (port: number, ...tunnelType: string[]) =>
  udp(port, kernel, setBy('tunnelPort'), when({ trafficEncapMode: ['', 'encap', 'hybrid'], tunnelType }));
const flannelTunnel = (port: number, ...types: string[]) =>
  udp(port, kernel, setBy('Backend.Port', 'Backend.ListenPort'), when({ 'Backend.Type': types }));

export const POD_NETWORK: Component[] = [
  {
    name: 'tunnel',
    source: RKE2,
    processes: [],
    ports: [8472, 4789, 6081, 51820, 51821, 51871].map((port) => udp(port, optional)),
  },
  { name: 'bird', source: RKE2, processes: ['bird', 'bird6'], ports: [tcp(179)] },
  {
    name: 'calico-node',
    source: CALICO,
    processes: ['calico-node'],
    images: ['calico/node'],
    ports: [
      tcp(9099, loopback, setBy('FELIX_HEALTHPORT'), addressFrom('FELIX_HEALTHHOST')),
      tcp(9091, setBy('FELIX_PROMETHEUSMETRICSPORT'), when({ FELIX_PROMETHEUSMETRICSENABLED: ON })),
      tcp(179, when({ CALICO_NETWORKING_BACKEND: ['bird'] })),
      udp(4789, kernel, setBy('FELIX_VXLANPORT'), when({ CALICO_NETWORKING_BACKEND: ['vxlan'] })),
    ],
    probes: [
      { port: 9099, path: '/liveness' },
      { port: 9099, path: '/readiness' },
    ],
    ...cniDaemon,
    singleton: 'container',
    replaces: ['kube-proxy'],
    replacesOnlyOnPort: true,
  },
  {
    name: 'calico-typha',
    source: RKE2,
    processes: ['calico-typha'],
    images: ['calico/typha'],
    ports: [tcp(5473), tcp(9098, loopback, when({ TYPHA_HEALTHENABLED: ON }))],
  },
  {
    name: 'cilium-agent',
    source: CILIUM,
    processes: ['cilium-agent'],
    images: ['cilium/cilium'],
    configMap: 'cilium-config',
    ports: [
      tcp(9879, loopback, setBy('--agent-health-port')),
      tcp(4240, setBy('--cluster-health-port'), when({ 'enable-health-checking': ON_OR_UNSET })),
      tcp(4244, optional, setBy('--hubble-listen-address')),
      tcp(9890, loopback, setBy('--gops-port'), when({ 'enable-gops': ON_OR_UNSET })),
      tcp(9962, optional, setBy('--prometheus-serve-addr')),
      // GKE Dataplane V2 has its metrics here.
      tcp(9990, optional),
      tcp(9965, optional, setBy('--hubble-metrics-server')),
      tcp(10256, optional, setBy('--kube-proxy-replacement-healthz-bind-address')),
      ciliumTunnel(8472, '', 'vxlan'),
      ciliumTunnel(6081, 'geneve'),
      udp(51871, kernel, when({ 'enable-wireguard': ON })),
    ],
    probes: [{ port: 9879, path: '/healthz' }],
    ...cniDaemon,
    replaces: ['kube-proxy'],
  },
  {
    name: 'cilium-operator',
    source: CILIUM,
    processes: ['cilium-operator', 'cilium-operator-generic', 'cilium-operator-aws', 'cilium-operator-azure'],
    images: ['cilium/operator', 'cilium/operator-generic', 'cilium/operator-aws', 'cilium/operator-azure'],
    ports: [
      tcp(9234, loopback, setBy('--operator-api-serve-addr')),
      tcp(9963, optional, setBy('--operator-prometheus-serve-addr')),
      tcp(9891, loopback, when({ 'enable-gops': ON_OR_UNSET })),
    ],
  },
  {
    name: 'cilium-envoy',
    source: CILIUM,
    processes: ['cilium-envoy'],
    ports: [tcp(9964, optional), tcp(9878, loopback, optional)],
  },
  {
    name: 'kube-router',
    source: github('cloudnativelabs/kube-router/pkg/options/options.go'),
    processes: ['kube-router'],
    images: ['kube-router'],
    ports: [
      tcp(20244, setBy('--health-port'), addressFrom('--health-addr')),
      tcp(179, when({ '--run-router': ON_OR_UNSET }), { portFrom: ['--bgp-port'] }),
      tcp(8080, optional, setBy('--metrics-port')),
    ],
    probes: [{ port: 20244, path: '/healthz', reply: { text: ['OK'] } }],
    ...cniDaemon,
    replaces: ['kube-proxy'],
  },
  {
    name: 'antrea-agent',
    source: ANTREA,
    processes: ['antrea-agent'],
    images: ['antrea/antrea-agent-ubuntu'],
    ports: [
      tcp(10350, setBy('apiPort'), byDefault),
      ...[tcp, udp].map((on) => on(10351, setBy('clusterPort'), byDefault)),
      tcp(
        10256,
        setBy('antreaProxy.serviceHealthCheckServerBindAddress'),
        when({ 'antreaProxy.proxyAll': ON, 'antreaProxy.disableServiceHealthCheckServer': ['', 'false'] }),
      ),
      antreaTunnel(6081, '', 'geneve'),
      antreaTunnel(4789, 'vxlan'),
    ],
    ...cniDaemon,
    replaces: ['kube-proxy'],
    replacesOnlyOnPort: true,
  },
  nameOnly('antrea-controller', ANTREA, [tcp(10349, setBy('apiPort'))], {
    images: ['antrea/antrea-controller-ubuntu'],
  }),
  nameOnly(
    'flannel',
    github('flannel-io/flannel/Documentation/backends.md'),
    [flannelTunnel(8472, 'vxlan'), flannelTunnel(51820, 'wireguard'), tcp(8081, optional, setBy('--healthz-port'))],
    { processes: ['flanneld'], images: ['flannel-io/flannel', 'flannel/flannel'] },
  ),
  {
    name: 'aws-node',
    source: github('aws/amazon-vpc-cni-k8s/config/master/aws-k8s-cni.yaml'),
    processes: ['aws-k8s-agent'],
    images: ['amazon-k8s-cni'],
    ports: [
      // Recent releases serve this on a Unix socket instead.
      tcp(50051, loopback, optional),
      tcp(61678, when({ DISABLE_METRICS: ['', 'false'] })),
      tcp(61679, loopback, setBy('INTROSPECTION_BIND_ADDRESS'), when({ DISABLE_INTROSPECTION: ['', 'false'] })),
    ],
    ...cniDaemon,
  },
];
