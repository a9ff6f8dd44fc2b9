/** The same request, sent later than this, is meant as a new one. */
const REPEAT_MS = 30 * 60_000;

const nameOf = (path: string) => `portlight.repeat ${path}`;

/**
 * The Idempotency-Key for a POST. It stays the same until one has succeeded, also across a reload, so that trying again
 * after a lost reply stores nothing twice. The server tells requests with different bodies apart.
 */
export function repeatKey(path: string): string {
  const kept = sessionStorage.getItem(nameOf(path));
  if (kept && Date.now() - parseInt(kept) < REPEAT_MS) return kept;
  // `randomUUID` is missing on a page that is served over plain HTTP.
  const key = [Date.now(), ...crypto.getRandomValues(new Uint32Array(4))].join('-');
  sessionStorage.setItem(nameOf(path), key);
  return key;
}

export const forgetRepeatKey = (path: string) => sessionStorage.removeItem(nameOf(path));
