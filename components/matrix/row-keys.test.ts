import { expect, test } from 'vitest';
import { rekey } from './row-keys';

const keysAfter = (...views) => [...views.reduce(rekey, new Map()).values()];

test('a small step keeps the rows that stay, and makes the others anew', () => {
  expect(keysAfter([0, 1, 2, 3], [2, 3, 4, 5])).toEqual([3, 4, 5, 6]);
});

test('a jump reuses the rows in their order, and leaves the focused one its own', () => {
  expect(keysAfter([0, 1, 2, 3], [1, 50, 51, 52, 53])).toEqual([2, 1, 3, 4, 5]);
});
