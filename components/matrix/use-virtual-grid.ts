import { defaultRangeExtractor, useVirtualizer, type Range } from '@tanstack/react-virtual';
import { useCallback, useLayoutEffect, useState } from 'react';
import { columnWidths, HEADER_HEIGHT, isNarrow, lineHeight } from './geometry';
import type { Position } from './keyboard';
import type { Line } from './lines';

function useWidth(element: HTMLElement | null) {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    if (!element) return;
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    return () => observer.disconnect();
  }, [element]);
  return width;
}

/** The focused cell stays in the DOM when it scrolls away, or the focus would be lost with it. */
const useRangeWith = (index: number) =>
  useCallback(
    (range: Range) => {
      const indexes = defaultRangeExtractor(range);
      return index < 0 || indexes.includes(index) ? indexes : [...indexes, index].sort((a, b) => a - b);
    },
    [index],
  );

/** Which lines and columns are in view, and where. */
export function useVirtualGrid(scroller: HTMLElement | null, lines: Line[], columnCount: number, active: Position) {
  const available = useWidth(scroller);
  const widths = columnWidths(available, columnCount);
  const narrow = isNarrow(available);

  // eslint-disable-next-line react-hooks/incompatible-library -- the React Compiler is not in use
  const rows = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller,
    estimateSize: (index) => lineHeight(lines[index]!),
    // A new key function is what makes the virtualizer measure again.
    getItemKey: useCallback((index: number) => `${lines[index]!.key}:${narrow}`, [lines, narrow]),
    rangeExtractor: useRangeWith(active.row - 1),
    paddingStart: HEADER_HEIGHT,
    overscan: 2,
    useFlushSync: false,
  });
  const columns = useVirtualizer({
    horizontal: true,
    count: columnCount,
    getScrollElement: () => scroller,
    estimateSize: () => widths.cell,
    getItemKey: useCallback((index: number) => `${index}:${widths.cell}`, [widths.cell]),
    rangeExtractor: useRangeWith(active.column - 1),
    paddingStart: widths.names,
    overscan: 1,
    useFlushSync: false,
  });

  return {
    widths,
    /** Set where rows grow with their text, for each to report its height. */
    measure: narrow ? rows.measureElement : undefined,
    width: Math.max(available, columns.getTotalSize()),
    height: rows.getTotalSize(),
    rows: available ? rows.getVirtualItems() : [],
    columns: columns.getVirtualItems(),
  };
}
