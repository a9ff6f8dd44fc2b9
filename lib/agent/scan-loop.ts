import { setTimeout as sleep } from 'node:timers/promises';
import type { SocketTableSpec } from '@/lib/model/socket-table';
import type { Scanner } from './scanner';
import { SteadyTable } from './steady-table';

const LEAST_HANG_MS = 10_000;

export type ScanObserver = {
  /** After every scan that succeeds, with the same object as before unless something has changed. */
  scanned(spec: SocketTableSpec): void;
  /** Also when a scan takes so long that it seems to hang. It may still finish. */
  failed(error: unknown): void;
};

/** Starts a scan every interval, but never two at once. Resolves once aborted, unless a scan hangs. */
export async function scanRepeatedly(
  scanner: Pick<Scanner, 'scan' | 'close'>,
  intervalMs: number,
  observer: ScanObserver,
  signal: AbortSignal,
) {
  const table = new SteadyTable();
  const hangMs = Math.max(LEAST_HANG_MS, intervalMs);
  while (!signal.aborted) {
    const start = performance.now();
    const watchdog = setTimeout(() => observer.failed(new Error(`A scan has run for over ${hangMs / 1000} s`)), hangMs);
    try {
      const spec = table.offer(await scanner.scan());
      if (!signal.aborted) observer.scanned(spec);
    } catch (error) {
      observer.failed(error);
    }
    clearTimeout(watchdog);
    // A scan that outlasts the interval must not take a whole core.
    const restMs = Math.max(intervalMs - (performance.now() - start), intervalMs / 2);
    await sleep(restMs, undefined, { signal }).catch(() => {});
  }
  scanner.close();
}
