import {
  catalog,
  diagnose,
  DETECTOR,
  HEALTHY,
  inUnit,
  KUBELET_SOCKETS,
  kubeNode,
  live,
  proc,
  PROXY,
  PROXY_METRICS,
  socket,
} from '@/lib/diagnosis/node.fixture';
import { byName } from '@/lib/model/names';
import { buildMatrix } from './matrix';
import { nodeRow } from './node-row';
import { labelsByNode } from './snapshot';

export function snapshotOf(views, services = []) {
  return {
    moment: { asOf: '2026-03-02T09:00:00.000Z', past: false },
    rows: views.map((view) => nodeRow(view, 'general', catalog)).sort(byName),
    findings: diagnose(views, { services }),
    services,
    labels: async () => labelsByNode(views),
    views: async (names) => views.filter(({ name }) => names?.includes(name) ?? true),
  };
}

export const matrixOf = (snapshot, filter = {}) => buildMatrix(snapshot, filter, catalog);

const inZone = (name, zone, sockets, rest) =>
  live(sockets, { name, node: kubeNode({ name, labels: { zone } }), ...rest });

/** Five healthy nodes with a random port each, and one node of each other sort. */
export const FLEET = [
  ...[10, 2, 1, 3, 4].map((n) =>
    inZone(`ok-${n}`, 'a', [...HEALTHY, socket(`127.0.0.1:${40000 + n}`, proc('containerd', 70))]),
  ),
  inZone('taken', 'b', [...KUBELET_SOCKETS, PROXY_METRICS, socket('127.0.0.1:10256', DETECTOR)], {
    instances: [PROXY],
  }),
  inZone('backup', 'b', [...HEALTHY, socket(8400, proc('backupd', 90, inUnit('nightly.service')))]),
  inZone('silent', 'b', HEALTHY, { sight: 'stale', heardAt: '2026-03-02T08:00:00.000Z' }),
  inZone('bare', 'b', [], { sight: 'no-agent', spec: undefined }),
];
