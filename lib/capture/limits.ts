import { MAX_INPUT_BYTES } from '@/lib/model/limits';
import { InputError } from '@/lib/model/input-error';

/** Far more than a real fleet's output has in 64 MiB. Input made of tiny rows would take minutes, or all the heap. */
const MOST = {
  lines: 4_000_000,
  listeners: 500_000,
  'lines with a bind error': 500_000,
  listings: 50_000,
  nodes: 50_000,
  'different bind errors': 50_000,
};

/** What all the files of one input may hold between them. */
export class Limits {
  private bytes = 0;
  private readonly counts = new Map<keyof typeof MOST, number>();

  /** Refuses a file by its size, before any of it is parsed. */
  admit(file: string, bytes: Uint8Array) {
    if ((this.bytes += bytes.length) > MAX_INPUT_BYTES)
      throw new InputError(`${file} takes the input over the limit of 64 MiB.`);
    let lines = 0;
    for (let at = 0; at < bytes.length; at++) if (bytes[at] === 0x0a) lines++;
    this.count(file, 'lines', lines);
  }

  count(file: string, what: keyof typeof MOST, more = 1) {
    const most = MOST[what];
    const total = (this.counts.get(what) ?? 0) + more;
    this.counts.set(what, total);
    if (total > most)
      throw new InputError(`${file} takes the input over the limit of ${most.toLocaleString('en')} ${what}.`);
  }
}
