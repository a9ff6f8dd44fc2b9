import { formatTime } from '@/components/time/format';
import type { Zone } from '@/components/time/zone';

/** The value of a datetime-local field, which has no zone of its own. */
export function toField(moment: string | null, zone: Zone): string {
  if (!moment || Number.isNaN(Date.parse(moment))) return '';
  return `${formatTime(moment, zone, 'date')}T${formatTime(moment, zone, 'clock')}`;
}

/** The field shows whole seconds, so one that was left alone keeps the exact moment that it had. */
export function fromField(value: string, zone: Zone, earlier: string | null): string | null {
  const time = Date.parse(zone === 'utc' ? `${value}Z` : value);
  if (!value || Number.isNaN(time)) return null;
  const unchanged = earlier && Math.floor(Date.parse(earlier) / 1000) * 1000 === time;
  return unchanged ? earlier : new Date(time).toISOString();
}
