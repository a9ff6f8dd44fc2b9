import { expect, it } from 'vitest';
import { bindErrorOf, trimEvent } from './event';

const IN_USE = 'listen tcp 0.0.0.0:10256: bind: address already in use';
const metadata = { name: 'a.18c', namespace: 'default' };
const proxyEvent = { metadata, type: 'Warning', reason: 'FailedToStartProxierHealthcheck' };
const node = { kind: 'Node', name: 'a', uid: 'a' };
const [first, last] = ['2026-03-02T09:30:00.000Z', '2026-03-02T10:00:00.000Z'];
const series = { eventTime: '2026-03-02T09:30:00.000412Z', series: { count: 7, lastObservedTime: last } };

it.each([
  {
    involvedObject: node,
    message: IN_USE,
    source: { component: 'kube-proxy' },
    count: 7,
    firstTimestamp: first,
    lastTimestamp: last,
  },
  { involvedObject: node, message: IN_USE, reportingComponent: 'kube-proxy', firstTimestamp: null, ...series },
  { regarding: node, note: IN_USE, reportingController: 'kube-proxy', ...series },
  {
    regarding: node,
    note: IN_USE,
    deprecatedSource: { component: 'kube-proxy' },
    deprecatedCount: 7,
    deprecatedFirstTimestamp: first,
    deprecatedLastTimestamp: last,
  },
])('reads each form of an event alike (%#)', (fields) => {
  const event = trimEvent({ ...proxyEvent, ...fields });
  expect(event).toEqual({
    id: 'default/a.18c',
    node: 'a',
    object: { kind: 'Node', name: 'a' },
    warning: true,
    reason: proxyEvent.reason,
    message: IN_USE,
    reporter: 'kube-proxy',
    count: 7,
    firstAt: first,
    lastAt: last,
  });
  expect(bindErrorOf(event)).toMatchObject({
    port: 10256,
    source: 'event',
    count: 7,
    program: 'kube-proxy',
    lastAt: last,
  });
});

it("finds the node in a Service's event", () => {
  const event = trimEvent({
    involvedObject: { kind: 'Service', namespace: 'shop', name: 'web' },
    reason: 'FailedToStartServiceHealthcheck',
    message:
      'node b.example failed to start healthcheck "shop/web" on port 31000: listen tcp :31000: bind: address already in use',
  });
  expect(event.node).toBe('b.example');
  expect(event.message).toBe('failed to start healthcheck "shop/web": listen tcp :31000: bind: address already in use');
  expect(bindErrorOf(event)).toMatchObject({ port: 31000, service: 'shop/web' });
});

it.each([
  ['Node', 'Rebooted', 'Node a has been rebooted', true],
  ['Node', 'NodeHasSufficientMemory', 'Node a has memory', false],
  ['Pod', 'FailedScheduling', "2 node(s) didn't have free ports for the requested pod ports", true],
  ['Pod', 'FailedScheduling', '2 Insufficient cpu', false],
  ['Pod', 'Unhealthy', 'probe failed', false],
  ['Deployment', 'Starting', IN_USE, false],
])('keeps %s %s "%s": %s', (kind, reason, message, kept) => {
  expect(trimEvent({ involvedObject: { kind, name: 'a' }, reason, message }) !== undefined).toBe(kept);
});

it("keeps only the bind error of a pod's event", () => {
  const event = trimEvent({
    involvedObject: { kind: 'Pod', namespace: 'n', name: 'p' },
    source: { component: 'kubelet', host: 'a' },
    message: `hook [serve --key=hunter2] failed: ${IN_USE}`,
  });
  expect(event.node).toBe('a');
  expect(JSON.stringify(event)).not.toContain('hunter2');
  expect(bindErrorOf(event)).toMatchObject({ port: 10256, pod: { namespace: 'n', name: 'p' }, program: undefined });
});
