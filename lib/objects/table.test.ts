import { expect, it } from 'vitest';
import { trimLease } from './lease';
import { trimTable } from './table';

const owner = { pid: 7, name: 'kubelet' };
const listener = { protocol: 'tcp', address: '::', port: 10250, owners: [owner] };
const table = (spec) => trimTable(JSON.parse(JSON.stringify({ metadata: { name: 'a' }, spec })));

it('normalises addresses and ignores unknown fields', () => {
  const spec = {
    future: 1,
    listeners: [{ ...listener, address: '::ffff:10.0.0.1', future: 1 }],
    localhost: ['0:0::1'],
  };
  expect(table(spec).spec).toEqual({ listeners: [{ ...listener, address: '10.0.0.1' }], localhost: ['::1'] });
});

it('stores a process once, unless its facts differ', () => {
  const renamed = { ...listener, owners: [{ ...owner, name: 'other' }] };
  const { spec } = table({ listeners: [listener, { ...listener, port: 10248 }], instances: [owner] });
  expect(spec.listeners[1].owners).toBe(spec.listeners[0].owners);
  expect(spec.instances[0]).toBe(spec.listeners[0].owners[0]);
  expect(table({ listeners: [listener, renamed] }).spec.listeners).toEqual([listener, renamed]);
});

it.each([
  [undefined, /^spec: .*expected object/],
  [{ listeners: 'many' }, /^spec\.listeners: .*expected array/],
  [{ listeners: [listener, { ...listener, port: 70000 }] }, /^spec\.listeners\[1\]\.port: /],
  [{ listeners: [null] }, /^spec\.listeners\[0\]: /],
  [{ listeners: [], unread: 'tcp', probes: 1 }, /^spec\.unread: /],
  [{ listeners: [], omitted: { listeners: 'some' } }, /^spec\.omitted\.listeners: /],
])('says why %j is malformed', (spec, reason) => {
  expect(table(spec)).toEqual({ node: 'a', malformed: expect.stringMatching(reason) });
});

it('does without an optional part that it cannot read, and says so', () => {
  const { spec } = table({
    listeners: [{ ...listener, inode: 'x', owners: [{ ...owner, startedAt: 'yesterday' }] }],
    instances: [owner, { name: 'no pid' }],
    addresses: ['10.0.0.1', 4],
    unread: [{ part: 'sctp', reason: 'denied' }],
  });
  expect(spec).toMatchObject({ listeners: [listener], instances: [owner] });
  expect(spec.addresses).toBeUndefined();
  expect(spec.unread.map(({ part }) => part)).toEqual(['sctp', 'processes', 'addresses']);
});

it('drops forwarding rules whole, and a queue alone, if it cannot read them', () => {
  const { spec } = table({
    listeners: [{ ...listener, v6Only: true, fullQueue: { length: 'many' } }],
    forwarding: { rules: [{ backend: 'future' }] },
  });
  expect(spec).toEqual({
    listeners: [{ ...listener, v6Only: true }],
    unread: [{ part: 'forwarding', reason: expect.stringContaining('does not understand') }],
  });
});

it("dates a write by the API server's clock, not the node's", () => {
  const managedFields = [{ time: '2026-03-02T09:31:00Z' }, { time: '2026-03-02T09:30:00Z' }, {}];
  const raw = { metadata: { name: 'a', managedFields }, spec: { renewTime: '2031-01-01T00:00:00.000123Z' } };
  const writtenAt = Date.parse('2026-03-02T09:31:00Z');
  expect(trimLease(raw)).toEqual({ node: 'a', renewTime: '2031-01-01T00:00:00.000Z', writtenAt });
  expect(trimTable(raw).writtenAt).toBe(writtenAt);
});
