import { setTimeout as sleep } from 'node:timers/promises';

/** Thrown from a check to end the wait at once. */
export class Hopeless extends Error {}

/** Polls until `check` gives a truthy value, and returns it. A check that throws counts as not yet. */
export async function waitFor<T>(what: string, check: () => T | Promise<T>, timeoutMs = 120_000) {
  const deadline = Date.now() + timeoutMs;
  let cause: unknown;
  while (Date.now() < deadline) {
    try {
      const value = await check();
      if (value) return value as Exclude<NonNullable<T>, false>;
    } catch (error) {
      if (error instanceof Hopeless) throw error;
      cause = error;
    }
    await sleep(150);
  }
  throw new Error(`Timed out waiting for ${what}`, { cause });
}
