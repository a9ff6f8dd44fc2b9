import { setTimeout as sleep } from 'node:timers/promises';

/** Waits, but no longer than until the signal. */
export const pause = (ms: number, signal: AbortSignal) => sleep(ms, undefined, { signal }).catch(() => {});
