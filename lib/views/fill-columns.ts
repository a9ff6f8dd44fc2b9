import type { Cell } from '@/lib/model/matrix';
import { portKey, type Port } from '@/lib/model/port';
import { rangeCells, withImplied } from './implied-cells';
import type { SelectedNode, Selection } from './selection';
import { cellSharing } from './shared-cells';

/**
 * An empty cell of the matrix says that the port is free. So where one node gives a port a column, every other node shows
 * its own use of that port, even if that counts among its random ports, lies in a range, or is another owner's.
 */
export function fillColumns({ nodes, nodePorts }: Selection): SelectedNode[] {
  const columns = new Map<string, Port>();
  for (const ports of new Set([nodePorts, ...nodes.map(({ cells }) => cells)]))
    for (const port of ports) columns.set(portKey(port), port);
  const numbers = new Set(Array.from(columns.values(), ({ port }) => port));
  const hasColumn = (cell: Cell) => numbers.has(cell.port) && columns.has(portKey(cell));
  const asFilter = Array.from(columns.values(), ({ protocol, port }) => ({ protocol, from: port, to: port }));

  const share = cellSharing();
  return nodes.map((node) => {
    const { row, unfiltered } = node;
    const fixed =
      node.cells === unfiltered.cells
        ? node.cells
        : share(unfiltered.cells, 'columns', () => unfiltered.cells.filter(hasColumn));
    const others = [...unfiltered.randomCells.filter(hasColumn), ...rangeCells(row, asFilter)];
    if (others.length === 0) return fixed === node.cells ? node : { ...node, cells: fixed };
    const cells = share(
      fixed,
      JSON.stringify(others),
      () => withImplied({ cells: fixed, randomCells: [] }, others).cells,
    );
    return { ...node, cells, randomCells: node.randomCells.filter((cell) => !hasColumn(cell)) };
  });
}
