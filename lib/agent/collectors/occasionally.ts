const SCANS = 6;
const MAX_MS = 30_000;
/** A slow program must not hold up the rest of a scan. Its result goes with a later one. */
const MAX_WAIT_MS = 400;

/**
 * For a source too costly to read in every scan. The function that this returns gives the last result, or the last
 * failure. It reads again in every sixth scan or after 30 s, and at once when `key` changes, but never twice at a time.
 */
export function occasionally<T>(read: () => Promise<T>): (key?: string) => Promise<T> {
  let last = { key: '', scans: SCANS, at: 0 };
  let result: Promise<T> | undefined;
  let reading = false;

  return async (key = '') => {
    const now = performance.now();
    if (!reading && (++last.scans >= SCANS || now - last.at >= MAX_MS || key !== last.key)) {
      last = { key, scans: 0, at: now };
      reading = true;
      const next = read();
      await new Promise<void>((resolve) => {
        // The first scan waits for all, so that it is whole.
        const timer = result && setTimeout(resolve, MAX_WAIT_MS);
        void Promise.allSettled([next]).then(() => {
          result = next;
          reading = false;
          clearTimeout(timer);
          resolve();
        });
      });
    }
    return result!;
  };
}
