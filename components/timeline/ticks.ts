import { formatTime } from '@/components/time/format';
import type { Zone } from '@/components/time/zone';
import type { Span } from './spans';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const STEPS = [
  ...[1, 2, 5, 15, 30].map((count) => count * SECOND),
  ...[1, 2, 5, 10, 15, 30].map((count) => count * MINUTE),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 7, 14, 30].map((count) => count * DAY),
];

const offsetAt = (time: number, zone: Zone) => (zone === 'utc' ? 0 : -new Date(time).getTimezoneOffset() * MINUTE);

/** At most `most` round times of the viewer's clock, with their labels. Midnight is labelled with its date. */
export function timeTicks({ from, to }: Span, most: number, zone: Zone): Map<number, string> {
  const least = (to - from) / Math.max(1, most - 1);
  const step = STEPS.find((each) => each >= least) ?? Math.ceil(least / DAY) * DAY;
  const ticks = new Map<number, string>();
  const first = Math.ceil((from + offsetAt(from, zone)) / step) * step;
  for (let wall = first; wall <= to + offsetAt(to, zone); wall += step) {
    const time = wall - offsetAt(wall - offsetAt(wall, zone), zone);
    const style = wall % DAY === 0 ? 'date' : step < MINUTE ? 'clock' : 'minute';
    ticks.set(time, formatTime(time, zone, style));
  }
  return ticks;
}
