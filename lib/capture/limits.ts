import { formatCount } from '@/lib/model/count';
import { InputError } from '@/lib/model/input-error';
import { MAX_INPUT_BYTES } from '@/lib/model/limits';
import { bindErrorKey } from '@/lib/objects/bind-error';
import type { Capture } from './capture';

/** Far more than a real fleet's output has in 64 MiB. Input made of tiny rows would take minutes, or all the heap. */
const MAX = {
  lines: 4_000_000,
  listeners: 500_000,
  'lines with a bind error': 500_000,
  listings: 50_000,
  nodes: 50_000,
  'different bind errors': 50_000,
};

/** Enforces the limits, which apply to all the files of one input together. */
export class Limits {
  private bytes = 0;
  private readonly counts = new Map<keyof typeof MAX, number>();
  private readonly errors = new Set<string>();

  /** Refuses a file by its size, before any of it is parsed. */
  checkSize(file: string, bytes: Uint8Array) {
    if ((this.bytes += bytes.length) > MAX_INPUT_BYTES)
      throw new InputError(`${file} takes the input over the limit of 64 MiB.`);
    let lines = 0;
    for (let at = 0; at < bytes.length; at++) if (bytes[at] === 0x0a) lines++;
    this.count(file, 'lines', lines);
  }

  count(file: string, what: keyof typeof MAX, more = 1) {
    const total = (this.counts.get(what) ?? 0) + more;
    this.counts.set(what, total);
    this.check(file, what, total);
  }

  /** Counts the errors of one line as it is read, so that a flood of them is refused before the rest is parsed. */
  countErrors(file: string, errors: Capture['errors']) {
    this.count(file, 'lines with a bind error');
    for (const { origin, error } of errors) this.errors.add(`${origin.host} ${bindErrorKey(error)}`);
    this.check(file, 'different bind errors', this.errors.size);
  }

  private check(file: string, what: keyof typeof MAX, total: number) {
    if (total > MAX[what])
      throw new InputError(`${file} takes the input over the limit of ${formatCount(MAX[what])} ${what}.`);
  }
}
