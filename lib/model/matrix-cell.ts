import type { Cell, Column, MatrixRow } from './matrix';
import { portKey } from './port';
import { listsAll } from './sight';

const indexes = new WeakMap<Cell[], Map<string, Cell>>();

/** What the matrix says of a port on a row's nodes. Undefined only where it is known to be free. */
export function cellAt(row: MatrixRow, column: Column): Cell | undefined {
  let index = indexes.get(row.cells);
  if (!index) indexes.set(row.cells, (index = new Map(row.cells.map((cell) => [portKey(cell), cell]))));
  const cell = index.get(portKey(column));
  if (cell) return cell;

  const { protocol, port, service } = column;
  if (service) return { protocol, port, state: 'forwarded', owners: [service] };
  return listsAll(row, protocol) ? undefined : { protocol, port, state: 'no-data', owners: [] };
}
