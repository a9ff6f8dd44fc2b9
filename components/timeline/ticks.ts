import { scaleTime, scaleUtc } from 'd3-scale';
import { formatTime } from '@/components/time/format';
import type { Zone } from '@/components/time/zone';
import type { Span } from './spans';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Round times of the viewer's clock, about `most` at the most, with their labels. Midnight is labelled with its date. */
export function timeTicks({ from, to }: Span, most: number, zone: Zone): Map<number, string> {
  const scale = (zone === 'utc' ? scaleUtc() : scaleTime()).domain([from, to]);
  // Labels show no fraction of a second.
  const count = Math.max(1, Math.min(most - 1, (to - from) / SECOND));
  const times = scale
    .ticks(count)
    .map(Number)
    .filter((time) => time % SECOND === 0);
  const style = times.some((time) => time % MINUTE !== 0) ? 'clock' : 'minute';
  const labelOf = (time: number) =>
    formatTime(time, zone, formatTime(time, zone, 'clock') === '00:00:00' ? 'date' : style);
  return new Map(times.map((time) => [time, labelOf(time)]));
}
