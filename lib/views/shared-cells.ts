import type { Cell } from '@/lib/model/matrix';

/** Gives `make()`, cached by `cells` and `cacheKey`. The key must include every other input of `make`. */
export type ShareCells = (cells: Cell[], cacheKey: string, make: () => Cell[]) => Cell[];

/** Nodes with the same ports share one array of cells. What is derived from it is shared too, or folding rows is slow. */
export function cellSharing(): ShareCells {
  const caches = new Map<Cell[], Map<string, Cell[]>>();
  return (cells, cacheKey, make) => {
    const cache = caches.get(cells) ?? new Map<string, Cell[]>();
    caches.set(cells, cache);
    if (!cache.has(cacheKey)) cache.set(cacheKey, make());
    return cache.get(cacheKey)!;
  };
}
