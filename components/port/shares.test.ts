import { expect, test } from 'vitest';
import { sharesOf } from './shares';

test('each node counts once: by its binding even if faulty, and as unknown if it is out of sight', () => {
  const holders = [
    { state: 'conflict', binding: 'loopback', nodes: ['a'] },
    { state: 'owned', binding: 'exposed', nodes: ['b', 'c'] },
    { state: 'no-data', binding: 'exposed', unseen: true, nodes: ['d'] },
    { state: 'declared', binding: 'unbound', unseen: true, nodes: ['h'] },
    { state: 'forwarded', binding: 'unbound', nodes: ['e'] },
  ];
  expect(sharesOf({ holders, free: ['f'], unknown: ['g'] })).toEqual({
    exposed: { nodes: 2, faulty: 0 },
    loopback: { nodes: 1, faulty: 1 },
    unbound: { nodes: 1, faulty: 0 },
    free: { nodes: 1, faulty: 0 },
    unknown: { nodes: 3, faulty: 0 },
  });
});
