import { expect, test } from 'vitest';
import { byUrgency, isWhollySeen } from './cluster-health';

const cluster = (name, { state = 'connected', critical = 0, stale = 0, source = 'kubernetes' } = {}) => ({
  name,
  source,
  connection: { state },
  nodes: 3,
  sight: { stale, unconfirmed: 0, 'no-agent': 0, malformed: 0, 'not-covered': 1 },
  findings: { critical, warning: 0 },
});

test('a cluster is vouched for only while connected and fresh, though Windows nodes do not count against it', () => {
  const clusters = [cluster('a'), cluster('b', { stale: 1 }), cluster('c', { state: 'lost' })];
  expect(clusters.map(isWhollySeen)).toEqual([true, false, false]);
});

test('faults and lost connections come first, and the recording last', () => {
  const clusters = [
    cluster('demo', { source: 'demo', critical: 9 }),
    cluster('calm'),
    cluster('lost', { state: 'lost' }),
    cluster('prod', { critical: 1 }),
  ];
  expect(byUrgency(clusters).map(({ name }) => name)).toEqual(['prod', 'lost', 'calm', 'demo']);
});
