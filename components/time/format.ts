import type { Zone } from './zone';

export type Instant = string | number;
export type TimeStyle = 'full' | 'date' | 'clock' | 'minute';

const two = (value: number) => String(value).padStart(2, '0');

function zoneName(offsetMinutes: number): string {
  if (offsetMinutes === 0) return 'UTC';
  const size = Math.abs(offsetMinutes);
  return `UTC${offsetMinutes > 0 ? '+' : '−'}${Math.floor(size / 60)}${size % 60 ? `:${two(size % 60)}` : ''}`;
}

/** `full` is `2026-03-02 09:30:00 UTC`; `date`, `clock` (09:30:00) and `minute` (09:30) are parts of it. */
export function formatTime(instant: Instant, zone: Zone, style: TimeStyle = 'full'): string {
  const time = new Date(instant);
  if (Number.isNaN(time.getTime())) return String(instant);
  const offset = zone === 'utc' ? 0 : -time.getTimezoneOffset();
  const wall = new Date(time.getTime() + offset * 60_000).toISOString();
  const [date, clock] = [wall.slice(0, 10), wall.slice(11, 19)];
  return { full: `${date} ${clock} ${zoneName(offset)}`, date, clock, minute: clock.slice(0, 5) }[style];
}

/** As kubectl writes ages: `45s`, `12m`, `3h 20m`, `50d`. A clock that runs ahead gives `0s`. */
export function formatDuration(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const [minutes, hours, days] = [Math.floor(seconds / 60), Math.floor(seconds / 3600), Math.floor(seconds / 86_400)];
  if (minutes < 1) return `${seconds}s`;
  if (hours < 1) return `${minutes}m`;
  if (days < 1) return minutes % 60 ? `${hours}h ${minutes % 60}m` : `${hours}h`;
  return days < 7 && hours % 24 ? `${days}d ${hours % 24}h` : `${days}d`;
}

export const formatAge = (since: Instant, asOf: Instant) =>
  formatDuration(new Date(asOf).getTime() - new Date(since).getTime());
