// Readers for fields of Kubernetes objects. A pasted dump may lack any field or give it another type; that reads as absent.
import { toTime } from '@/lib/model/primitives';

export type Raw = Readonly<Record<string, unknown>>;

const EMPTY: Raw = {};

export const record = (value: unknown): Raw =>
  typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Raw) : EMPTY;

export const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const records = (value: unknown): Raw[] => list(value).map(record);

export const text = (value: unknown) => (typeof value === 'string' && value !== '' ? value : undefined);

/** Hand-edited YAML often quotes a number. */
export function integer(value: unknown): number | undefined {
  const number = typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value;
  return Number.isSafeInteger(number) ? (number as number) : undefined;
}

const YEAR_10000 = Date.UTC(10000, 0);

/** Some YAML parsers turn a timestamp into a Date. Go's zero time counts as absent. */
function epochMs(value: unknown): number | undefined {
  const ms =
    value instanceof Date ? value.getTime() : Date.parse(/^\d{4}-\d\d-\d\dT.*/.exec(text(value) ?? '')?.[0] ?? '');
  return ms > 0 && ms < YEAR_10000 ? ms : undefined;
}

export function time(value: unknown): string | undefined {
  const ms = epochMs(value);
  return ms === undefined ? undefined : toTime(ms);
}

export const labels = (value: unknown): Record<string, string> =>
  Object.fromEntries(
    Object.entries(record(value))
      .filter(([, label]) => ['string', 'number', 'boolean'].includes(typeof label))
      .map(([key, label]) => [key, String(label)]),
  );

export const metadataOf = (raw: unknown) => record(record(raw).metadata);

/** When the API server last accepted a write of the object, by its own clock. */
export function writtenAt(raw: unknown): number | undefined {
  const times = records(metadataOf(raw).managedFields).flatMap((entry) => epochMs(entry.time) ?? []);
  return times.length > 0 ? times.reduce((a, b) => Math.max(a, b)) : undefined;
}
