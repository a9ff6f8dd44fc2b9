import { afterEach, expect, test, vi } from 'vitest';
import { timeTicks } from './ticks';
import { toSpan } from './spans';

const labels = (from, to, most, zone = 'utc') => [...timeTicks(toSpan({ from, to }), most, zone).values()];

afterEach(() => vi.unstubAllEnvs());

test('ticks fall on round times, and midnight names its day', () => {
  expect(labels('2026-03-01T13:07:00Z', '2026-03-02T13:07:00Z', 5)).toEqual(['18:00', '2026-03-02', '06:00', '12:00']);
});

test('a short range shows seconds', () => {
  expect(labels('2026-03-02T09:30:01Z', '2026-03-02T09:30:41Z', 4)).toEqual(['09:30:15', '09:30:30']);
});

test('local ticks are round on the local clock, also half an hour off UTC', () => {
  vi.stubEnv('TZ', 'Asia/Kolkata');
  expect(labels('2026-03-02T09:00:00Z', '2026-03-02T12:00:00Z', 4, 'local')).toEqual(['15:00', '16:00', '17:00']);
});

test('local days begin at midnight on both sides of a change to summer time', () => {
  vi.stubEnv('TZ', 'Europe/Berlin');
  const ticks = timeTicks(toSpan({ from: '2026-03-28T12:00:00Z', to: '2026-03-30T12:00:00Z' }), 3, 'local');
  expect([...ticks]).toEqual([
    [Date.parse('2026-03-28T23:00:00Z'), '2026-03-29'],
    [Date.parse('2026-03-29T22:00:00Z'), '2026-03-30'],
  ]);
});
