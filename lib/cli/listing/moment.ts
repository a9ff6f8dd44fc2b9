import { InvalidArgumentError } from 'commander';
import ms, { type StringValue } from 'ms';
import type { Remote } from '@/lib/cli/remote';
import type { NodeListResponse } from '@/lib/model/api';
import { toTime } from '@/lib/model/primitives';

const AGO = /^-?((?:\d{1,4}[smhdw]){1,5})(?: ago)?$/;

/** The milliseconds of `10m`, `1h30m` or `2h ago`. Undefined for any other text. */
export const lengthAgo = (text: string) =>
  AGO.exec(text)?.[1]!
    .match(/\d+\D/g)!
    .reduce((sum, part) => sum + ms(part as StringValue), 0);

/** The server judges whatever begins like a date. */
export function parseMoment(text: string): string {
  if (/^\d{4}-/.test(text) || lengthAgo(text) !== undefined) return text;
  throw new InvalidArgumentError('Write how long ago, such as 10m or 1h30m, or a time such as 2026-03-02T09:30:00Z.');
}

/** "10m" counts back by the cluster's own clock: this machine's may be wrong, and that of the demo stands still. */
export async function momentOf(remote: Remote, at: string | undefined) {
  const length = lengthAgo(at ?? '');
  if (length === undefined) return at;
  const { asOf } = await remote.json<NodeListResponse>('/nodes');
  return toTime(Date.parse(asOf) - length);
}
