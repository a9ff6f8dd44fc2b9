import { expect, test } from 'vitest';
import { fleetChart } from './fleet-lanes';
import { at, RANGE } from './timeline.fixture';

test('each kind has a lane that changes only with its own count, critical kinds first', () => {
  const points = [
    { at: at(0), nodes: { 'agent-silent': 1, 'probe-failing': 0 } },
    { at: at(10), nodes: { 'agent-silent': 1, 'duplicate-owner': 2 } },
    { at: at(20), nodes: { 'duplicate-owner': 6 } },
  ];
  expect(fleetChart({ points, gaps: [] }, RANGE).lanes).toMatchObject([
    {
      label: 'duplicate-owner',
      aside: 'peak 6',
      items: [
        { from: 10, to: 20, text: '2 nodes' },
        { from: 20, to: Infinity, text: '6 nodes' },
      ],
    },
    { label: 'agent-silent', items: [{ from: 0, to: 20, text: '1 node' }] },
  ]);
});
