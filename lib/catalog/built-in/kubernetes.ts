import type { Component } from '@/lib/catalog/component';
import { addressFrom, github, loopback, OK, optional, setBy, tcp } from './notation';

const PORTS = github('kubernetes/kubernetes/pkg/cluster/ports/ports.go');

/** kube-proxy ignores its flags once it has a config file, and kubelet has deprecated them. */
const configuredBy = (field: string, flag: string) => ({
  setting: `set ${field} in its config file, or ${flag} if it has none`,
  portFrom: [field, flag],
});
const proxyHealth = { keys: ['currentTime', 'lastUpdated'] };
const securePort = { ...setBy('--secure-port'), ...addressFrom('--bind-address') };

const controller = (name: string, port: number): Component => ({
  name,
  source: PORTS,
  processes: [name],
  ports: [tcp(port, loopback, securePort)],
  probes: [{ port, path: '/healthz', tls: true, reply: OK }],
  singleton: 'process',
});

export const KUBERNETES: Component[] = [
  {
    name: 'kubelet',
    source: PORTS,
    processes: ['kubelet'],
    ports: [
      tcp(10250, configuredBy('port', '--port')),
      tcp(10248, loopback, configuredBy('healthzPort', '--healthz-port')),
      tcp(10255, optional, configuredBy('readOnlyPort', '--read-only-port')),
    ],
    probes: [{ port: 10248, path: '/healthz', reply: OK }],
    singleton: 'process',
    expected: 'every-node',
  },
  {
    name: 'kube-proxy',
    source: PORTS,
    processes: ['kube-proxy'],
    images: ['kube-proxy'],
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
    source: github('k0sproject/k0s/docs/networking.md'),
    processes: ['kube-apiserver'],
    ports: [tcp(6443, securePort)],
    probes: [{ port: 6443, path: '/livez', tls: true, reply: OK }],
    singleton: 'process',
  },
  controller('kube-controller-manager', 10257),
  { ...controller('kube-scheduler', 10259), source: github('rancher/rke2/pkg/podtemplate/spec.go') },
  controller('cloud-controller-manager', 10258),
  {
    name: 'etcd',
    source: github('openshift/cluster-etcd-operator/bindata/etcd/pod.gotpl.yaml'),
    processes: ['etcd'],
    ports: [
      tcp(2379, setBy('--listen-client-urls', 'ETCD_LISTEN_CLIENT_URLS')),
      tcp(2380, setBy('--listen-peer-urls', 'ETCD_LISTEN_PEER_URLS')),
      tcp(2381, loopback, optional, setBy('--listen-metrics-urls', 'ETCD_LISTEN_METRICS_URLS')),
    ],
    probes: [{ port: 2381, path: '/health', reply: { keys: ['health'] } }],
  },
  {
    name: 'containerd',
    source: github('k3s-io/k3s/pkg/agent/templates/templates_linux.go'),
    processes: ['containerd'],
    ports: [tcp(10010, loopback, optional)],
  },
  {
    name: 'crio',
    source: github('openshift/enhancements/dev-guide/host-port-registry.md'),
    processes: ['crio'],
    ports: [tcp(10010, loopback, optional), tcp(9537, optional)],
  },
];

/** The components of Kubernetes itself. Whatever holds one of their ports gets their health checks anyway. */
export const CORE_COMPONENTS = [
  'kubelet',
  'kube-proxy',
  'kube-apiserver',
  'kube-controller-manager',
  'kube-scheduler',
  'cloud-controller-manager',
  'etcd',
];
