import { InvalidArgumentError } from 'commander';
import ms, { type StringValue } from 'ms';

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
