import { expect, test } from 'vitest';
import {
  catalog,
  crashing,
  HEALTHY,
  KUBELET_SOCKETS,
  live,
  pod,
  PROXY,
  PROXY_METRICS,
} from '@/lib/diagnosis/node.fixture';
import { nodeRow } from '@/lib/views/node-row';
import { suspectNodes } from './suspects';

test('suspects are the nodes with a fault, a troubled pod or a port without its socket, in that order', () => {
  const proxy = pod('kube-proxy', []);
  const node = (name, sockets, pods) => live(sockets, { name, pods, instances: [PROXY] });
  const views = [
    node('quiet', HEALTHY, [proxy]),
    node('half-bound', [...KUBELET_SOCKETS, PROXY_METRICS], [proxy]),
    node('declared', HEALTHY, [pod('shipper', [8500])]),
    node('crashing', HEALTHY, [crashing(proxy)]),
    node('faulty', HEALTHY, [proxy]),
    node('no-pods', KUBELET_SOCKETS, []),
  ];
  const state = {
    nodes: () => views.map((view) => ({ view, row: nodeRow(view, 'pool', catalog) })),
    findings: () => [{ node: 'faulty', severity: 'warning' }],
  };
  expect(suspectNodes(state, catalog).map(({ node }) => node)).toEqual([
    'faulty',
    'crashing',
    'half-bound',
    'declared',
  ]);
});
