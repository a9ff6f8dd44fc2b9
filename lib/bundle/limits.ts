import { formatCount } from '@/lib/model/count';
import { MAX_INPUT_BYTES } from '@/lib/model/limits';
import { Refusal } from '@/lib/model/refusal';

const GIB = 2 ** 30;
export const MAX_NESTING = 3;

const MAX = {
  unpacked: [8 * GIB, '8 GiB unpacked'],
  entries: [500_000, `${formatCount(500_000)} entries`],
  copies: [500, '500 zip and xz archives inside other archives'],
  copied: [2 * GIB, '2 GiB of zip and xz archives inside other archives'],
  kept: [MAX_INPUT_BYTES, '64 MiB of sockets, processes, rules, objects and bind errors'],
} as const;

export const overLimit = (name: string, limit: string) =>
  new Refusal('too-large', `${name} takes the input over the limit of ${limit}.`);

/** Enforces the limits on folders and archives, which apply to all of one input together. */
export class BundleLimits {
  private readonly counts = { unpacked: 0, entries: 0, copies: 0, copied: 0, kept: 0 };

  /** Refuses by what an archive says is to come, before any of it is read. */
  expect(name: string, what: keyof typeof MAX, more: number) {
    const [most, limit] = MAX[what];
    if (this.counts[what] + more > most) throw overLimit(name, limit);
  }

  count(name: string, what: keyof typeof MAX, more = 1) {
    this.expect(name, what, more);
    this.counts[what] += more;
  }

  async *counting(name: string, what: 'unpacked' | 'copied', chunks: AsyncIterable<Uint8Array>) {
    for await (const chunk of chunks) {
      this.count(name, what, chunk.length);
      yield chunk;
    }
  }
}
