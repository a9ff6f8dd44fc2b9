import { expect, test } from 'vitest';
import { DAY, HOUR } from './ticks';
import { clampRange, presetOf, wantedRange } from './view';

const now = 100 * DAY;

test('a preset ends now, and the default is left to the server', () => {
  expect(wantedRange('1h', now, now - 1000)).toEqual({ from: now - HOUR, to: now });
  expect(wantedRange('24h', now)).toEqual({ from: now - DAY, to: now });
  expect(wantedRange(undefined, now)).toBeUndefined();
});

test('only a preset that is as long as the drawn range is marked', () => {
  expect([DAY, HOUR / 10].map((length) => presetOf({ from: now - length, to: now }))).toEqual(['24h', undefined]);
});

test('an old link shows the hours around its moment', () => {
  expect(wantedRange('24h', now, 90 * DAY)).toEqual({ from: 89.5 * DAY, to: 90.5 * DAY });
});

test('a range is cut to what was kept, and one that misses it shows all of it', () => {
  const kept = { from: 10, to: 20 };
  expect(clampRange({ from: 0, to: 15 }, kept)).toEqual({ from: 10, to: 15 });
  expect(clampRange({ from: 30, to: 40 }, kept)).toEqual(kept);
});
