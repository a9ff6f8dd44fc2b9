import { expect, it } from 'vitest';
import {
  bindError,
  crashing,
  diagnose,
  HEALTHY,
  inPod,
  inUnit,
  kindsOf,
  KUBELET_SOCKETS,
  live,
  pasted,
  peers,
  pod,
  probe,
  proc,
  PROXY,
  PROXY_EVENT,
  proxyReply,
  service,
  socket,
} from './node.fixture';

const [master, worker, sibling] = [proc('nginx', 20), proc('nginx', 21, { ppid: 20 }), proc('nginx', 22, { ppid: 20 })];
const several = (name) => [40, 41, 42].map((pid) => proc(name, pid, { ppid: pid + 100 }));
const allInOne = (name) => [10248, 10249, 10250, 10256].map((port) => socket(port, proc(name, 9)));
const proxyPod = pod('kube-proxy', []);
const gateway = pod('gateway', [80], { hostNetwork: false });
const echo = bindError(31555, { source: 'event', reason: 'FailedToStartServiceHealthcheck', service: 'shop/front' });
const besides = (sockets, rest) => [live([...HEALTHY, ...sockets], rest), ...peers(2, HEALTHY)];
const replacedBy = (name) => [live([...KUBELET_SOCKETS, socket(10256, proc(name, 60))]), ...peers(2, HEALTHY)];

it.each([
  ['workers sharing a socket', besides([socket(80, master, worker, sibling)])],
  ['a singleton sharing its socket with a fork', live([socket(10256, PROXY, proc('kube-proxy', 501))])],
  ['SO_REUSEPORT in one process tree', besides([socket(10256, proc('kube-proxy', 501, { ppid: PROXY.pid }))])],
  [
    'SO_REUSEPORT in one container',
    live(
      [50, 51].map((pid) => socket(10256, proc('kube-proxy', pid, inPod(proxyPod)))),
      { pods: [proxyPod] },
    ),
  ],
  ['an IPv4 and IPv6 pair', besides([socket('0.0.0.0:10256', PROXY)])],
  [
    'one port on different addresses',
    besides([
      socket('127.0.0.1:9100', proc('node_exporter', 30)),
      socket('192.0.2.10:9100', proc('kube-rbac-proxy', 31)),
    ]),
  ],
  ['socket activation', live([socket(9100, proc('systemd', 1, inUnit('init.scope')), proc('node_exporter', 30))])],
  ...['sshd', 'calico-node', 'containerd-shim'].map((name) => [
    `several ${name} processes`,
    live(HEALTHY, { instances: several(name) }),
  ]),
  [
    'two etcds',
    besides([
      socket(4001, proc('etcd', 30)),
      socket(2380, proc('etcd', 30)),
      socket(4002, proc('etcd', 31)),
      socket(2381, proc('etcd', 31)),
    ]),
  ],
  [
    'a kernel socket that a pod declares',
    besides([{ ...socket('udp 8472'), kernel: true }], {
      pods: [crashing(pod('flannel', [{ port: 8472, protocol: 'udp' }]))],
    }),
  ],
  ...['cilium-agent', 'calico-node', 'ovnkube'].map((name) => [`${name} on 10256`, replacedBy(name)]),
  ['a pool without kube-proxy', peers(3, KUBELET_SOCKETS)],
  ['k3s', [live(allInOne('k3s-agent')), ...peers(1, HEALTHY)]],
  ['MicroK8s', peers(2, allInOne('kubelite'))],
  [
    'a worker among control-plane nodes, with its own balancer on 6443',
    [
      pasted([...HEALTHY, socket('127.0.0.1:6443', master)]),
      ...peers(3, [...HEALTHY, socket(6443, proc('kube-apiserver', 30))]),
    ],
  ],
  ['a control plane without a kubelet', [pasted([socket(6443, proc('kube-apiserver', 30))]), ...peers(3, HEALTHY)]],
  ['a NodePort and a hostPort without sockets', besides([], { pods: [gateway] }), [service(30080)]],
  ["CRI-O's placeholder", besides([socket('0.0.0.0:80', proc('crio', 8))], { pods: [gateway] })],
  [
    "a draining node's 503",
    besides([], { probes: [probe(10256, '/healthz', proxyReply(503, { nodeEligible: false }))] }),
  ],
  [
    'dual-stack kube-proxy colliding with itself',
    pasted([socket(31555, PROXY)], { errors: [echo] }),
    [service(31555, { via: 'health-check' }, true)],
  ],
  ['the same without its Service in sight', pasted([socket(31555, PROXY)], { errors: [echo] })],
  [
    "the runtime's random port",
    [
      live([...HEALTHY, socket('127.0.0.1:41000', master)]),
      ...peers(2, [...HEALTHY, socket('127.0.0.1:41000', proc('containerd', 6))]),
    ],
  ],
  [
    "a resolver's UDP sockets",
    besides([socket('udp 0.0.0.0:45112', proc('unbound', 7))], { ephemeralRange: { from: 32768, to: 60999 } }),
  ],
  [
    'a bind error from a pod with its own network',
    ['gateway-x1', 'unlisted-x1'].map((name) =>
      live(HEALTHY, { name, pods: [gateway], errors: [bindError(10250, { pod: { name } })] }),
    ),
  ],
  [
    "ingress-nginx's children",
    live([socket(80, worker), socket(10254, proc('nginx-ingress-c', 19))], {
      pods: [pod('ingress-nginx-controller', [80, 10254])],
    }),
  ],
  [
    'another web server where peers run nginx',
    [live([socket(80, proc('haproxy', 5))]), ...peers(3, [socket(80, master)])],
  ],
  [
    'a stub resolver beside NodeLocal DNS',
    peers(2, [socket('127.0.0.53:53', proc('systemd-resolve', 5)), socket('169.254.20.10:53', proc('node-cache', 6))]),
  ],
])('stays quiet for %s', (_, nodes, services = []) => {
  expect(diagnose(nodes, { services })).toEqual([]);
});

it("ends a rollout's overlap with the old process, so that it never outlasts the grace period", () => {
  const next = proc('kube-proxy', 900);
  expect(kindsOf(live(HEALTHY, { instances: [PROXY, next], errors: [PROXY_EVENT] }))).toEqual(['duplicate-owner']);
  expect(diagnose(live([socket(10256, next)], { instances: [next], errors: [PROXY_EVENT] }))).toEqual([]);
});
