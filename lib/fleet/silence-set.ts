import { isDeepStrictEqual } from 'node:util';
import type { Verdict } from '@/lib/model/finding';
import { InputError } from '@/lib/model/input-error';
import type { Labels } from '@/lib/model/names';
import type { Silence } from '@/lib/model/silence';
import { compileMatchers } from './silence-matchers';

type Covers = (id: string, verdict: Verdict, labels: Labels) => boolean;

function byFindingId(silence: Silence): Covers {
  const ids = new Set(silence.findings);
  const holders = new Map(Object.entries(silence.holders ?? {}));
  return (id, { holder }) => {
    if (!ids.has(id)) return false;
    // Release 0.1 stored no holders, so its silences keep to the first program that this server sees them cover.
    if (holder && !holders.has(id)) holders.set(id, holder);
    return holders.get(id) === holder;
  };
}

function compile(silence: Silence): Covers {
  const { group, matchers, except = [] } = silence;
  if (!group && !matchers) return byFindingId(silence);
  const lifted = new Set(except.map(({ id }) => id));
  if (!matchers) return (id, verdict) => verdict.group === group && !lifted.has(id);
  try {
    const matches = compileMatchers(matchers);
    return (id, verdict, labels) => !lifted.has(id) && matches(verdict, labels);
  } catch (error) {
    // A newer replica may have named a kind that this server does not know. The other silences must still apply.
    if (error instanceof InputError) return () => false;
    throw error;
  }
}

/** A cluster's silences, ready to be matched against findings. */
export class SilenceSet {
  private compiled: { silence: Silence; covers: Covers }[] = [];

  get all(): Silence[] {
    return this.compiled.map(({ silence }) => silence);
  }

  /** Tells whether anything changed. */
  replace(silences: Silence[]): boolean {
    const sorted = silences.toSorted((a, b) => Date.parse(b.expiresAt) - Date.parse(a.expiresAt));
    if (isDeepStrictEqual(sorted, this.all)) return false;
    const before = new Map(this.compiled.map((each) => [each.silence.id, each]));
    this.compiled = sorted.map((silence) => {
      const known = before.get(silence.id);
      return known && isDeepStrictEqual(known.silence, silence) ? known : { silence, covers: compile(silence) };
    });
    return true;
  }

  /** The one that lasts longest comes first. */
  covering(id: string, verdict: Verdict, labels: Labels): Silence[] {
    return this.compiled.filter(({ covers }) => covers(id, verdict, labels)).map(({ silence }) => silence);
  }
}
