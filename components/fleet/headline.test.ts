import { expect, test } from 'vitest';
import { aGroup, aMatrix, aRow } from '@/components/matrix/matrix.fixture';
import { tallyNodes, headlineOf } from './headline';

const fine = aRow(['a', 'b']);
const say = (matrix, context) => {
  const { health, text } = headlineOf(matrix, { filtered: false, current: true, ...context });
  return `${health}: ${text}`;
};

test('counts the nodes with faults, and takes the worst severity', () => {
  const matrix = aMatrix([aRow(['c'], { severity: 'critical' }), fine], { groups: [aGroup({ node: 'c' })] });
  expect(say(matrix)).toBe('critical: 1 of 3 nodes has a fault');
  expect(say(matrix, { filtered: true })).toBe('critical: 1 of 3 matching nodes has a fault');
});

test('a fault without a node is still the headline', () => {
  const groups = [aGroup({ severity: 'warning', title: 'ingress cannot be scheduled' })];
  expect(say(aMatrix([fine], { groups }))).toBe('warning: ingress cannot be scheduled');
});

test('a silent agent is not called a fault of its node', () => {
  const groups = [aGroup({ severity: 'warning', node: 'c' })];
  const matrix = aMatrix([aRow(['c'], { sight: 'stale', severity: 'warning' }), fine], { groups });
  expect(say(matrix)).toBe('warning: 1 of 3 nodes stopped reporting');
});

test('what is not current is neither healthy nor said to have a fault now', () => {
  const [old, faulty] = [
    aRow(['a'], { sight: 'unconfirmed' }),
    aRow(['c'], { sight: 'unconfirmed', severity: 'critical' }),
  ];
  expect(tallyNodes([old])).toMatchObject({ clear: 0, unconfirmed: 1 });
  expect(say(aMatrix([old]))).toBe('unknown: No faults when last seen, but nothing is current');
  expect(say(aMatrix([faulty, old], { groups: [aGroup({ node: 'c' })] }))).toBe(
    'critical: 1 of 2 nodes had a fault when last seen',
  );
});

test('a NotReady node is not called healthy', () => {
  expect(say(aMatrix([aRow(['c'], { notReady: true }), fine]))).toBe(
    'unknown: No faults found, but 1 of 3 nodes is NotReady',
  );
});

test('a node whose fault is silenced or pending is not without a fault', () => {
  const rows = [aRow(['c'], { muted: 'silenced' }), aRow(['d'], { muted: 'pending' })];
  expect(tallyNodes([fine, ...rows])).toMatchObject({ clear: 2, silenced: 1, pending: 1, faulty: 0 });
  expect(say(aMatrix(rows, { groups: [aGroup({ state: 'silenced' })] }))).toBe('unknown: No open faults');
});

test('says healthy when every node is seen, whatever the notes', () => {
  expect(say(aMatrix([fine], { groups: [aGroup({ severity: 'info' })] }))).toBe('healthy: All 2 nodes are healthy');
});

test('leaves nodes that the agent does not cover out of the claim', () => {
  expect(say(aMatrix([fine, aRow(['w'], { sight: 'not-covered' })]))).toBe('healthy: No faults on the 2 covered nodes');
});

test.each([
  ['a node without an agent', aMatrix([fine, aRow(['c'], { sight: 'no-agent' })])],
  ['a malformed table', aMatrix([fine, aRow(['c'], { sight: 'malformed' })])],
  [
    'a cut listing',
    aMatrix([fine, aRow(['c'], { partial: true, cells: [{ protocol: 'tcp', port: 22, state: 'owned', owners: [] }] })]),
  ],
  ['a capture', aMatrix([aRow(['c'], { sight: 'capture' })])],
  ['only uncovered nodes', aMatrix([aRow(['w'], { sight: 'not-covered' })])],
  ['a pending fault', aMatrix([fine], { groups: [aGroup({ state: 'pending' })] })],
  ['a silenced fault', aMatrix([fine], { groups: [aGroup({ state: 'silenced' })] })],
  ['a lost connection', aMatrix([fine]), { current: false }],
  ['a filter', aMatrix([fine], { hiddenFindings: 1 }), { filtered: true }],
  ['no nodes', aMatrix([])],
])('never says healthy with %s', (_, matrix, context = {}) => {
  expect(say(matrix, context)).toMatch(/^unknown: (?!.*healthy)/);
});

test('tells "none exist" from "none match" and from "not read"', () => {
  expect(say(aMatrix([]))).toContain('has no nodes');
  expect(say(aMatrix([]), { current: false })).toContain('Nothing is known');
  expect(say(aMatrix([], { totalNodes: 4 }), { filtered: true })).toContain('No node matches');
});
