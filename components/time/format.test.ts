import { afterEach, expect, test, vi } from 'vitest';
import { formatAge, formatDuration, formatTime } from './format';

afterEach(() => vi.unstubAllEnvs());

test.each([
  ['Asia/Kolkata', '2026-03-03 05:00:00 UTC+5:30'],
  ['America/Los_Angeles', '2026-03-02 15:30:00 UTC−8'],
])('a local time in %s names its offset', (zone, expected) => {
  vi.stubEnv('TZ', zone);
  expect(formatTime('2026-03-02T23:30:00Z', 'local')).toBe(expected);
  expect(formatTime('2026-03-02T23:30:00Z', 'utc')).toBe('2026-03-02 23:30:00 UTC');
});

test.each([
  [59_999, '59s'],
  [60_000, '1m'],
  [3_600_000, '1h'],
  [12_000_000, '3h 20m'],
  [93_600_000, '1d 2h'],
  [50.5 * 86_400_000, '50d'],
])('%i ms is %s', (ms, expected) => expect(formatDuration(ms)).toBe(expected));

test('a node’s clock that runs ahead gives no negative age', () => {
  expect(formatAge('2026-03-02T10:00:00Z', '2026-03-02T09:00:00Z')).toBe('0s');
});
