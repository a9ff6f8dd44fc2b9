import { expect, test } from 'vitest';
import { incidentMoments } from './incident-moments';

test("an incident's timeline has the changes that led up to it", () => {
  const [from, at, to] = ['00', '05', '10'].map((minute) => `2026-03-02T09:${minute}:00.000Z`);
  const changes = [{ type: 'upgrade', subject: 'kernelVersion', before: '5.15', after: '6.8', at }];
  const empty = { lives: [], intervals: [], findings: [], events: [], gaps: [] };
  const timelines = ['a', 'b'].map((node) => ({ ...empty, node, from, to, changes }));
  expect(incidentMoments({ timelines, findings: [] }, { findings: {}, deletedNodes: {} })).toEqual([
    [at, 'a, b', 'kernel: 5.15 → 6.8'],
  ]);
});
