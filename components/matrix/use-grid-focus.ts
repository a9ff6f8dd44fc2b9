import { useLayoutEffect, useRef, useState, type FocusEvent, type KeyboardEvent } from 'react';
import { clampPosition, moveFocus, type Position } from './keyboard';

/** The attributes of a cell that takes part in the roving focus. */
export const gridCell = (row: number, column: number, activeColumn: number | undefined) => ({
  'aria-colindex': column + 1,
  'data-position': `${row},${column}`,
  tabIndex: column === activeColumn ? 0 : -1,
});

export function cellOf(target: EventTarget): { element: HTMLElement; position: Position } | undefined {
  const element = (target as Element).closest<HTMLElement>('[data-position]');
  if (!element) return undefined;
  const [row = 0, column = 0] = element.dataset.position!.split(',').map(Number);
  return { element, position: { row, column } };
}

/** One tab stop for the whole grid. Arrows move it, and Enter or Space uses the cell's link or button. */
export function useGridFocus(grid: HTMLElement | null, last: Position) {
  const [wanted, setWanted] = useState<Position>({ row: 1, column: 0 });
  const active = clampPosition(wanted, last);
  const movedByKey = useRef(false);

  useLayoutEffect(() => {
    if (!movedByKey.current) return;
    movedByKey.current = false;
    const cell = grid?.querySelector<HTMLElement>(`[data-position="${wanted.row},${wanted.column}"]`);
    cell?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    cell?.focus({ preventScroll: true });
  }, [grid, wanted]);

  function onKeyDown(event: KeyboardEvent) {
    const cell = cellOf(event.target);
    if (!cell) return;
    const target = moveFocus(cell.position, event, last);
    if (target) {
      event.preventDefault();
      movedByKey.current = true;
      setWanted(target);
    } else if (event.key === 'Enter' || event.key === ' ') {
      event.preventDefault();
      cell.element.querySelector<HTMLElement>('a, button')?.click();
    }
  }

  function onFocus(event: FocusEvent) {
    const cell = cellOf(event.target);
    if (cell) setWanted(cell.position);
  }

  return { active, onKeyDown, onFocus };
}
