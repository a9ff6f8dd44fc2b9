import { LRUCache } from 'lru-cache';
import type { Snapshot } from './snapshot';

/**
 * Caches results for as long as a cluster's state is unchanged, so that more viewers cause no more work.
 * `inputs` is the cache key: it must include everything but the snapshot that `compute` depends on.
 */
export function snapshotCache<Result>() {
  const caches = new WeakMap<Snapshot['rows'], LRUCache<string, Promise<Result>>>();
  return ({ rows }: Snapshot, inputs: object, compute: () => Promise<Result>): Promise<Result> => {
    const cache = caches.get(rows) ?? new LRUCache({ max: 16 });
    caches.set(rows, cache);
    const key = JSON.stringify(inputs);
    // The promise is cached, so that a request which arrives during the work waits for it instead of repeating it.
    const result = cache.get(key) ?? compute();
    cache.set(key, result);
    result.catch(() => cache.delete(key));
    return result;
  };
}
