import { setImmediate } from 'node:timers/promises';

/** How long work that grows with the fleet may keep the main thread before requests get their turn. */
export const TIME_SLICE_MS = 5;

/** A long loop that lets the event loop run between its time slices. */
export async function forEachYielding<T>(items: Iterable<T>, visit: (item: T) => unknown, signal?: AbortSignal) {
  let sliceEnds = performance.now() + TIME_SLICE_MS;
  for (const item of items) {
    signal?.throwIfAborted();
    visit(item);
    if (performance.now() <= sliceEnds) continue;
    await setImmediate();
    sliceEnds = performance.now() + TIME_SLICE_MS;
  }
}

/**
 * Gives a function that runs steps to their end. All its runs share one slice in each turn of the event loop: thirty that
 * each yielded by themselves would keep a request waiting for thirty slices.
 */
export function takingTurns() {
  let lastTurn: Promise<unknown> = Promise.resolve();
  const turn = () => (lastTurn = lastTurn.then(() => setImmediate()));
  return async (steps: Iterator<unknown>) => {
    for (;;) {
      await turn();
      for (const sliceEnds = performance.now() + TIME_SLICE_MS; performance.now() <= sliceEnds;)
        if (steps.next().done) return;
    }
  };
}
