import { setImmediate } from 'node:timers/promises';

/** How long work that grows with the fleet may keep the main thread before requests get their turn. */
export const TIME_SLICE_MS = 15;

/** A long loop that lets the event loop run between its time slices. */
export async function forEachYielding<T>(items: Iterable<T>, visit: (item: T) => unknown, signal?: AbortSignal) {
  let sliceEnds = performance.now() + TIME_SLICE_MS;
  for (const item of items) {
    if (performance.now() > sliceEnds) {
      await setImmediate();
      sliceEnds = performance.now() + TIME_SLICE_MS;
    }
    signal?.throwIfAborted();
    visit(item);
  }
}
