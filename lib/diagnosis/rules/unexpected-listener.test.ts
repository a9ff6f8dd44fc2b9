import { describe, expect, it } from 'vitest';
import {
  DETECTOR,
  diagnose,
  inPod,
  inUnit,
  KUBELET_SOCKETS,
  kubeNode,
  live,
  pasted,
} from '@/lib/diagnosis/node.fixture';
import { pod, proc, PROXY, PROXY_EVENT, PROXY_METRICS, service, socket, tcp } from '@/lib/diagnosis/node.fixture';
import { diagnoseWith, rulesText, unexpected } from '@/lib/policy/policy.fixture';

const PYTHON = proc('python3', 900, inUnit('debug.service'));
const WEB = pod('web', []);
const labelled = (labels, name = 'node') => ({ name, node: kubeNode({ name, labels }) });
const forwarding = (rest) => ({
  forwarding: {
    rules: [
      {
        protocol: 'tcp',
        port: 8080,
        toAddress: '172.17.0.2',
        backend: 'nftables',
        table: 'ip nat',
        chain: 'x',
        order: 0,
        ...rest,
      },
    ],
  },
});

it('finds nothing without a policy', () => {
  expect(diagnose(live([socket(8080, PYTHON)]), { services: [service(30080)] })).toEqual([]);
});

it('names the listener, and offers its rule', () => {
  expect(unexpected(rulesText(), live([socket('0.0.0.0:8080', PYTHON), socket(8080, PYTHON)]))).toMatchObject([
    {
      severity: 'warning',
      ports: tcp(8080),
      holder: 'python3',
      title: 'python3 listens on port 8080, which the policy does not allow',
      policyRule: '- { owner: python3, ports: [8080] }',
      remedy: expect.stringMatching(/: - \{ owner: python3, ports: \[8080\] \}$/),
    },
  ]);
});

describe.each([
  ['another protocol', 'ports: 8080/udp', 'new-port', [socket(8080, PYTHON)]],
  ['another owner', 'owner: nginx, ports: 8080', 'wrong-owner', [socket(8080, PYTHON)]],
  ['another unit', 'owner: web.service, ports: 8080', 'wrong-owner', [socket(8080, PYTHON)]],
  ['a host process for a workload', 'owner: apps/web, ports: 8080', 'wrong-owner', [socket(8080, PYTHON)]],
  ["another's random ports", 'owner: nginx, ports: ephemeral', 'new-port', [socket(40000, PYTHON)]],
  ['a wildcard', 'ports: 8080, exposure: private', 'wider-address', [socket(8080, PYTHON)]],
  ['a public address', 'ports: 8080, exposure: private', 'wider-address', [socket('203.0.113.7:8080', PYTHON)]],
  ['a private address', 'ports: 8080, exposure: loopback', 'wider-address', [socket('10.0.0.7:8080', PYTHON)]],
  ['an old rule', 'ports: 8080, expires: 2027-01-14', 'expired', [socket(8080, PYTHON)]],
  ['another pool', 'ports: 8080, nodes: pool=edge', 'new-port', [socket(8080, PYTHON)], labelled({ pool: 'core' })],
  ['an unknown owner', 'ports: 22', 'new-port', [socket(8080)]],
  ['a tunnel', 'ports: 22', 'new-port', [{ ...socket('udp 8472'), kernel: true }]],
  [
    "a tunnel among another's random ports",
    'owner: rpc.statd, ports: ephemeral',
    'new-port',
    [{ ...socket('udp 51820'), kernel: true }],
  ],
  ['a hostPort', 'ports: 22', 'new-port', [], { pods: [pod('web', [8080], { hostNetwork: false })] }],
  [
    "Docker's forward",
    'ports: 22',
    'new-port',
    [socket(8080, proc('docker-proxy', 7))],
    forwarding({ madeBy: 'docker' }),
  ],
  ['a forwarded range', 'ports: 8080', 'new-port', [], forwarding({ madeBy: 'other', lastPort: 8090 })],
  ['a name made to break the file', 'ports: 22', 'new-port', [socket(8080, proc('a"}\n- {\u2028\u00a0#', 7))]],
  ['many ports', 'ports: 22', 'new-port', [1, 2, 3, 5, 7, 8].map((port) => socket(port, PYTHON))],
])('%s', (_, rule, cause, sockets, rest = {}) => {
  it(`is one ${cause}, which the offered rule allows`, () => {
    const found = unexpected(rulesText(rule), live(sockets, rest));
    expect(found).toMatchObject([{ cause }]);
    expect(unexpected(rulesText(rule) + found[0].policyRule, live(sockets, rest))).toEqual([]);
  });
});

const RANGE = { ephemeralRange: { from: 20000, to: 29999 } };
const LONG = proc('metrics-shipper', 7);
it.each([
  ['loopback', 'ports: 22', live([socket('127.0.0.1:8080', PYTHON), socket('[::1]:8080', PYTHON)])],
  ['a component', 'owner: node-problem-detector, ports: 8080', live([socket(8080, DETECTOR)])],
  ['a unit', 'owner: debug.service, ports: 8000-9000', live([socket(8080, PYTHON)])],
  ['a workload', 'owner: apps/web, ports: 80', live([socket(80, proc('java', 7, inPod(WEB)))], { pods: [WEB] })],
  [
    "a network's tunnel",
    'owner: kube-system/flannel, ports: 8472/udp',
    live([{ ...socket('udp 8472'), kernel: true }]),
  ],
  ['a cut name', 'owner: metrics-shipper-agent, ports: 80', pasted([socket(80, LONG)])],
  ['kubelet inside k3s', 'owner: kubelet, ports: 10250', pasted([socket(10250, proc('k3s-agent', 7))])],
  ["the node's own range", 'ports: ephemeral', live([socket(20001, PYTHON), socket('udp 20002', PYTHON)], RANGE)],
  ['an owner that could not be read', 'owner: nginx, ports: 80', live([socket(80)])],
  ['a pod that a paste does not show', 'owner: apps/web, ports: 80', pasted([socket(80, proc('java', 7))])],
  ['a node without labels', 'ports: 80, nodes: pool=edge', pasted([socket(80, PYTHON)])],
  ['a socket that waits for its service', 'owner: sshd, ports: 22', live([socket(22, proc('systemd', 1))])],
  ["a resolver's socket, seen once", 'ports: 22', pasted([socket('udp 45123', proc('coredns', 7))])],
  ['a port that is only declared', 'ports: 22', live([], { pods: [pod('web', [80])] })],
  ['an outbound connection', 'ports: 22', live([], { outbound: [{ ...socket(9100, PYTHON), state: 'established' }] })],
  [
    "CRI-O's socket on a hostPort",
    'owner: apps/web, ports: 80',
    live([socket(80, proc('crio', 7, inUnit('crio.service')))], { pods: [pod('web', [80], { hostNetwork: false })] }),
  ],
])('is quiet on %s', (_, rule, view) => {
  expect(unexpected(rulesText(rule), view)).toEqual([]);
});

it('asks for a rule on loopback only where the file is strict', () => {
  expect(unexpected('loopback: strict\nrules: []', live([socket('127.0.0.1:8080', PYTHON)]))).toMatchObject([
    { policyRule: '- { owner: python3, ports: [8080], exposure: loopback }' },
  ]);
});

it('keeps one finding for random ports, and makes another for another fixed port', () => {
  const [a, b, c, d] = [41000, 52000, 80, 81].map((port) => unexpected(rulesText(), live([socket(port, PYTHON)]))[0]);
  expect([a.id, a.group]).toEqual([b.id, b.group]);
  expect(new Set([b.group, c.group, d.group]).size).toBe(3);
});

it('leaves the holder in a conflict to that finding', () => {
  const view = live([...KUBELET_SOCKETS, PROXY_METRICS, socket(10256, PYTHON)], { errors: [PROXY_EVENT] });
  const policy = rulesText('owner: kubelet, ports: 10250', 'owner: kube-proxy, ports: 10256');
  expect(diagnoseWith(policy, view)).toMatchObject([{ kind: 'port-conflict' }]);
});

it('makes one finding of a node that the policy was not written for', () => {
  const sockets = Array.from({ length: 500 }, (_, index) => socket(2000 + index, proc(`app-${index}`, index + 2)));
  expect(unexpected(rulesText(), live(sockets))).toMatchObject([{ summary: expect.stringContaining('500 ports') }]);
});

describe('a NodePort', () => {
  const nodes = ['edge', 'core', 'core'].map((pool, index) =>
    live([socket(30080, PROXY)], labelled({ pool }, `n${index}`)),
  );
  const found = (...rules) => unexpected(rulesText(...rules), nodes, [service(30080, { via: 'health-check' })]);

  it('is one finding of the cluster', () => {
    expect(found()).toMatchObject([{ node: null, policyRule: '- { owner: shop/front, ports: [30000-32767] }' }]);
  });

  it('needs a rule on every node', () => {
    const edge = 'owner: shop/front, ports: 30080, nodes: pool=edge';
    expect(found(edge)).toMatchObject([{ summary: expect.stringContaining('on 2 nodes') }]);
    expect(found(edge, 'ports: 30080, nodes: pool=core')).toEqual([]);
    expect(found('owner: kube-proxy, ports: 30000-32767')).toEqual([]);
  });
});
