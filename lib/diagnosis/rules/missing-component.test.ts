import { expect, it } from 'vitest';
import {
  bindError,
  diagnose,
  FILTERED,
  HEALTHY,
  kindsOf,
  KUBELET,
  KUBELET_SOCKETS,
  kubeNode,
  live,
  pasted,
  peers,
  pod,
  proc,
  PROXY,
  socket,
  tcp,
} from '@/lib/diagnosis/node.fixture';

const CALICO = socket('127.0.0.1:9099', proc('calico-node', 70));
const CILIUM = socket('127.0.0.1:9879', proc('cilium-agent', 60));
const broken = (count, more = []) =>
  Array.from({ length: count }, (_, index) => live([...KUBELET_SOCKETS, ...more], { name: `broken-${index}` }));
const titles = (nodes) => diagnose(nodes).map(({ node, title }) => `${node}: ${title}`);

it('names the component and its ports', () => {
  expect(diagnose([...broken(1), ...peers(2, HEALTHY)])).toMatchObject([
    {
      kind: 'missing-component',
      severity: 'critical',
      node: 'broken-0',
      title: 'kube-proxy is missing',
      ports: tcp(10249, 10256),
    },
  ]);
});

it('is not hidden by other broken nodes, with or without Calico', () => {
  expect(diagnose([...broken(4), ...peers(1, HEALTHY)])).toHaveLength(4);
  expect(diagnose([...broken(4, [CALICO]), ...peers(1, [...HEALTHY, CALICO])])).toHaveLength(4);
});

it('is not hidden by Cilium where peers run both', () => {
  expect(titles([...broken(1, [CILIUM]), ...peers(2, [...HEALTHY, CILIUM])])).toEqual([
    'broken-0: kube-proxy is missing',
  ]);
});

it('accepts a pool that is moving to Cilium', () => {
  expect(diagnose([...broken(4, [CILIUM]), ...peers(1, [...HEALTHY, CILIUM])])).toEqual([]);
  expect(diagnose([...broken(2, [CILIUM]), ...peers(2, HEALTHY)])).toEqual([]);
});

it('expects a network plugin only where half the peers run it', () => {
  const withCalico = peers(1, [...HEALTHY, CALICO]);
  const without = (count) => Array.from({ length: count }, (_, index) => live(HEALTHY, { name: `n${index}` }));
  expect(titles([...withCalico, ...without(2)])).toEqual(['n0: calico-node is missing', 'n1: calico-node is missing']);
  expect(diagnose([...withCalico, ...without(3)])).toEqual([]);
});

it('is one finding when kubelet is gone too', () => {
  const findings = diagnose([live([]), ...peers(2, HEALTHY)]);
  expect(findings).toMatchObject([
    { title: 'kubelet is missing', summary: expect.stringContaining('kube-proxy is absent too') },
  ]);
});

it.each([
  ['a filtered listing', pasted(KUBELET_SOCKETS, { complete: FILTERED })],
  ['unknown owners on its ports', pasted([socket(10250), socket(10256)])],
  ['a running pod and no process list', pasted(KUBELET_SOCKETS, { pods: [pod('kube-proxy', [])] })],
  ['a node that is being removed', live([], { node: kubeNode({ leaving: true }) })],
  ['a node without an agent', live([], { sight: 'no-agent', complete: FILTERED })],
  ['another pool', live(KUBELET_SOCKETS, { node: kubeNode({ labels: { 'karpenter.sh/nodepool': 'edge' } }) })],
])('is not concluded from %s', (_, view) => {
  expect(diagnose([view, ...peers(2, HEALTHY)])).toEqual([]);
});

it('is not concluded from a process without sockets, which is a conflict', () => {
  const findings = diagnose([live(KUBELET_SOCKETS, { instances: [KUBELET, PROXY] }), ...peers(2, HEALTHY)]);
  expect(findings).toMatchObject([{ kind: 'port-conflict', subject: 'kube-proxy' }]);
});

it('takes no expectation from a stale peer', () => {
  expect(kindsOf([...broken(1), ...peers(1, HEALTHY, { sight: 'stale' })])).toEqual(['agent-silent']);
});

it('stays critical when a failed bind is why the component is gone, and says so', () => {
  const errors = [bindError('10.0.0.9:10249', { program: 'kube-proxy', cause: 'address-unavailable' })];
  expect(diagnose([live(KUBELET_SOCKETS, { errors, instances: [KUBELET] }), ...peers(2, HEALTHY)])).toMatchObject([
    {
      kind: 'missing-component',
      summary: expect.stringContaining('It failed to bind 10.0.0.9:10249'),
      remedy: expect.stringContaining('Set its listen address'),
      evidence: expect.arrayContaining([expect.objectContaining({ type: 'log' })]),
    },
  ]);
});

it('leaves a failed bind to bind-failure while the component may be running and retrying', () => {
  const errors = [bindError(10256, { program: 'kube-proxy' })];
  const node = pasted(KUBELET_SOCKETS, { errors, complete: { ...FILTERED, tcp: true } });
  expect(kindsOf([node, ...peers(2, HEALTHY)])).toEqual(['bind-failure']);
});

it.each([[[]], [[bindError('[::1]:0', { program: 'kubelet', cause: 'address-unavailable' })]]])(
  'points from an absent kubelet to localhost, given the errors %j',
  (errors) => {
    const node = live([], { errors, instances: [], localhost: ['::1'], addresses: ['127.0.0.1', '10.0.0.4'] });
    expect(diagnose([node, ...peers(2, HEALTHY)])).toMatchObject([
      {
        title: 'kubelet is missing',
        summary: expect.stringContaining('likely cause is that localhost'),
        remedy: expect.stringContaining('Correct localhost first'),
      },
      { kind: 'localhost-unbindable' },
    ]);
  },
);
