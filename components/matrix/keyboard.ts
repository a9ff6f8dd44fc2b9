/** Row 0 is the column headers, and column 0 the row headers. */
export type Position = { row: number; column: number };

type Key = { key: string; ctrlKey?: boolean; metaKey?: boolean; altKey?: boolean };

const PAGE_ROWS = 10;

export const clampPosition = ({ row, column }: Position, last: Position): Position => ({
  row: Math.max(0, Math.min(row, last.row)),
  column: Math.max(0, Math.min(column, last.column)),
});

/** Where a key moves the focus, as ARIA's grid pattern has it. Undefined for a key that is not the grid's. */
export function moveFocus({ row, column }: Position, event: Key, last: Position): Position | undefined {
  const jump = event.ctrlKey || event.metaKey;
  // Alt or Meta with an arrow is the browser's back or forward.
  if (event.altKey || (event.metaKey && event.key.startsWith('Arrow'))) return undefined;
  const moves: Record<string, Position> = {
    ArrowUp: { row: row - 1, column },
    ArrowDown: { row: row + 1, column },
    ArrowLeft: { row, column: column - 1 },
    ArrowRight: { row, column: column + 1 },
    PageUp: { row: row - PAGE_ROWS, column },
    PageDown: { row: row + PAGE_ROWS, column },
    Home: { row: jump ? 0 : row, column: 0 },
    End: { row: jump ? last.row : row, column: last.column },
  };
  const target = moves[event.key];
  return target && clampPosition(target, last);
}
