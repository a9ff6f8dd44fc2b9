import { expect, test } from 'vitest';
import { sharesOf } from './shares';

test('each node counts once: a fault outranks the binding, and a stale holder is unknown', () => {
  const holders = [
    { state: 'conflict', binding: 'loopback', nodes: ['a'] },
    { state: 'owned', binding: 'exposed', nodes: ['b', 'c'] },
    { state: 'no-data', binding: 'exposed', nodes: ['d'] },
    { state: 'forwarded', binding: 'unbound', nodes: ['e'] },
  ];
  expect(sharesOf({ holders, free: ['f'], unknown: ['g'] })).toEqual({
    faulty: 1,
    exposed: 2,
    loopback: 0,
    unbound: 1,
    free: 1,
    unknown: 2,
  });
});
