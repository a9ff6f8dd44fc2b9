import fc from 'fast-check';
import { expect, it } from 'vitest';
import { kubeNodeSchema, nodeEventSchema, podSchema, serviceSchema } from '@/lib/model/objects';
import { socketTableSpecSchema } from '@/lib/model/socket-table';
import { trimEvent } from './event';
import { trimNode } from './node';
import { trimPod } from './pod';
import { trimService } from './service';
import { trimTable } from './table';

/** Values shaped like the sample, in which any part may be missing or something else. */
function damaged(sample) {
  const parts = () => Object.entries(sample).map(([key, value]) => [key, damaged(value)]);
  const whole = Array.isArray(sample)
    ? fc.tuple(...sample.map(damaged))
    : typeof sample === 'object'
      ? fc.record(Object.fromEntries(parts()))
      : fc.constant(sample);
  return fc.oneof(
    { arbitrary: whole, weight: 8 },
    { arbitrary: fc.anything({ maxDepth: 1, withDate: true }), weight: 1 },
  );
}

const at = '2026-03-02T09:30:00Z';
const owner = { pid: 1, name: 'x', uid: 0, startedAt: at };
const sample = {
  metadata: {
    name: 'a',
    namespace: 'n',
    creationTimestamp: at,
    labels: { a: 'b' },
    ownerReferences: [{ kind: 'Job', name: 'j' }],
  },
  spec: {
    taints: [{ key: 'k', value: 'v', effect: 'NoSchedule' }],
    hostNetwork: true,
    containers: [
      {
        name: 'c',
        ports: [{ name: 'h', containerPort: 80, protocol: 'TCP' }],
        livenessProbe: { httpGet: { port: 'h' } },
      },
    ],
    ports: [{ port: 80, nodePort: 30080 }],
    externalIPs: ['192.0.2.7'],
    listeners: [{ protocol: 'tcp', address: '::', port: 80, inode: 4, owners: [owner] }],
    instances: [owner],
    probes: [{ address: '::1', port: 80, path: '/', flags: { uid: true } }],
    ephemeralRange: { from: 1, to: 2 },
  },
  status: {
    addresses: [{ type: 'InternalIP', address: '10.0.0.1' }],
    containerStatuses: [{ name: 'c', containerID: 'x://y', restartCount: 1, state: { waiting: { reason: 'r' } } }],
  },
  involvedObject: { kind: 'Node', name: 'a' },
  reason: 'Rebooted',
  series: { count: 2, lastObservedTime: at },
};

it.each([
  ['Node', trimNode, kubeNodeSchema],
  ['Pod', trimPod, podSchema],
  ['Service', trimService, serviceSchema],
  ['Event', trimEvent, nodeEventSchema],
  ['SocketTable', (raw) => trimTable(raw).spec, socketTableSpecSchema],
])('a damaged %s gives a valid value or none', (_kind, trim, schema) => {
  expect(trim(sample)).toBeDefined();
  const valid = (raw) => void schema.optional().parse(trim(raw));
  fc.assert(fc.property(damaged(sample), valid), { seed: 7, numRuns: 300 });
});
