import type { Component } from '@/lib/catalog/component';
import { addressFrom, byDefault, github, linkLocal, loopback, nameOnly, optional, setBy, tcp, udp } from './notation';

/** `bind`, `health` and `prometheus` are lines of the Corefile. */
const cacheAddress = { ...linkLocal, ...addressFrom('bind', '-localip') };
const memberList = {
  ...setBy('--ml-bindport', 'METALLB_ML_BIND_PORT'),
  ...addressFrom('--ml-bindaddr', 'METALLB_ML_BIND_ADDR'),
};

/** DNS caches and load balancers. */
export const NETWORK: Component[] = [
  {
    name: 'node-local-dns',
    source: github('kubernetes/kubernetes/cluster/addons/dns/nodelocaldns/nodelocaldns.yaml'),
    processes: ['node-cache'],
    images: ['k8s-dns-node-cache'],
    ports: [
      tcp(53, cacheAddress),
      udp(53, cacheAddress),
      tcp(8080, linkLocal, { portFrom: ['health', '-health-port'] }),
      tcp(9253, optional, { portFrom: ['prometheus'] }),
      tcp(9353, byDefault, setBy('-metrics-listen-address')),
    ],
    probes: [{ port: 8080, path: '/health' }],
    singleton: 'process',
    mayRunTwice: true,
    expected: 'peers',
  },
  {
    name: 'metallb-speaker',
    source: github('metallb/metallb/speaker/main.go'),
    processes: ['speaker'],
    images: ['metallb/speaker'],
    ports: [
      tcp(7946, memberList),
      udp(7946, memberList),
      tcp(7472, setBy('--port')),
      tcp(17472, loopback, optional, setBy('--health-probe-port')),
    ],
  },
  nameOnly(
    'frr-k8s',
    github('metallb/metallb/charts/metallb/values.yaml'),
    [tcp(7572, loopback), tcp(9140), tcp(9141)],
    {
      processes: ['frr-k8s', 'frr-metrics'],
    },
  ),
  nameOnly('kube-vip', github('kube-vip/kube-vip/cmd/kube-vip.go'), [tcp(2112, setBy('--prometheusHTTPServer'))], {
    images: ['kube-vip'],
  }),
  nameOnly('konnectivity-server', github('k0sproject/k0s/pkg/component/controller/konnectivity.go'), [
    tcp(8132),
    tcp(8133),
    tcp(8092, loopback),
  ]),
  nameOnly('konnectivity-agent', github('k0sproject/k0s/pkg/component/controller/konnectivityagent.go'), [tcp(8093)], {
    processes: [],
    commonNames: ['proxy-agent'],
  }),
];
