import { afterEach, expect, test, vi } from 'vitest';
import { Backoff } from './backoff';
import { KubeError } from './kube-error';

afterEach(() => vi.restoreAllMocks());

test.each([
  [0, [500, 1000, 1500, 1500]],
  [1, [1000, 2000, 3000, 3000]],
])('delays double up to the limit, and start over after a reset (draw %d)', (draw, delays) => {
  vi.spyOn(Math, 'random').mockReturnValue(draw);
  const backoff = new Backoff(1000, 3000);
  expect(delays.map(() => backoff.next())).toEqual(delays);
  backoff.reset();
  expect(backoff.next()).toBe(delays[0]);
});

test('Retry-After outranks the limit', () => {
  expect(new Backoff(1000, 3000).next(new KubeError('busy', { retryAfterMs: 9000 }))).toBeGreaterThanOrEqual(9000);
});
