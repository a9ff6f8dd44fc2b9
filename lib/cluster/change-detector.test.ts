import { expect, it } from 'vitest';
import { withLatestHeartbeats } from './latest-heartbeats';
import { ChangeDetector } from './change-detector';
import { watchedResources } from './resources';

function mirrors() {
  const told = [];
  const apply = withLatestHeartbeats(({ kind, key, value }) => told.push(`${value ? '+' : '-'}${kind} ${key}`));
  const entries = watchedResources('portlight').map((resource) => [resource.name, new ChangeDetector(resource, apply)]);
  return { told, ...Object.fromEntries(entries) };
}

const object = (metadata, spec = {}) => ({
  metadata: { name: 'a', uid: 'u', resourceVersion: '1', ...metadata },
  spec,
});
const at = (minute) => `2026-03-02T09:${minute}:00Z`;
const beat = (minute) => ({
  resourceVersion: `${minute}`,
  generation: 1,
  annotations: { 'portlight.dev/renew-time': at(minute) },
  managedFields: [{ time: at(minute) }],
});

it('passes on an object again only when it changed or was recreated', () => {
  const { nodes, told } = mirrors();
  for (const metadata of [{}, {}, { uid: 'new' }]) nodes.put(object(metadata));
  nodes.remove('a');
  nodes.remove('a');
  expect(told).toEqual(['+node a', '+node a', '-node a']);
});

it('says nothing of a pod that is of no interest, unless it was before', () => {
  const { pods, told } = mirrors();
  pods.put(object({ namespace: 'n' }));
  pods.put(object({ namespace: 'n', resourceVersion: '2' }, { hostNetwork: true }));
  pods.put(object({ namespace: 'n', resourceVersion: '3' }));
  expect(told).toEqual(['+pod n/a', '-pod n/a']);
});

it('takes a heartbeat on a table as a renewal, and not as a change of the table', () => {
  const { sockettables, told } = mirrors();
  for (const minute of [30, 31]) sockettables.put(object(beat(minute), { listeners: [] }));
  expect(told).toEqual(['+table a', '+lease a', '+lease a']);
});

it('ignores a Lease that is older than the heartbeat on the table', () => {
  const { sockettables, leases, told } = mirrors();
  sockettables.put(object(beat(30), { listeners: [] }));
  leases.put(object(beat(10)));
  expect(told).toEqual(['+table a', '+lease a']);
  leases.put(object(beat(31)));
  expect(told).toHaveLength(3);
});
