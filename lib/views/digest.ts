import { hash } from 'node:crypto';

/** A short key, safe in a URL, that is equal for equal values. */
export const digest = (value: unknown) => hash('sha1', JSON.stringify(value)).slice(0, 16);

/** Gives a text's digest. If an earlier call took that one, `tiebreak` goes into the digest too. */
export function uniqueDigests() {
  const taken = new Set<string>();
  return (text: string, tiebreak: string) => {
    const key = digest(taken.has(text) ? [text, tiebreak] : text);
    taken.add(text);
    return key;
  };
}
