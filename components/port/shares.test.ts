import { expect, test } from 'vitest';
import { sharesOf } from './shares';

test('each node counts once: by its binding even if faulty, and as unknown if it is out of sight', () => {
  const holders = [
    { state: 'conflict', binding: 'loopback', nodeCount: 1 },
    { state: 'owned', binding: 'exposed', nodeCount: 2 },
    { state: 'no-data', binding: 'exposed', unseen: true, nodeCount: 1 },
    { state: 'declared', binding: 'unbound', unseen: true, nodeCount: 1 },
    { state: 'forwarded', binding: 'unbound', nodeCount: 1 },
  ];
  expect(sharesOf({ holders, free: { nodeCount: 1 }, unknown: { nodeCount: 1 } })).toEqual({
    exposed: { nodes: 2, faulty: 0 },
    loopback: { nodes: 1, faulty: 1 },
    unbound: { nodes: 1, faulty: 0 },
    free: { nodes: 1, faulty: 0 },
    unknown: { nodes: 3, faulty: 0 },
  });
});
