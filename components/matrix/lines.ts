import type { Cell, Column, SummaryRow } from '@/lib/model/matrix';
import { portKey } from '@/lib/model/port';
import { isFullySeen, isSeen } from '@/lib/model/sight';
import { isUnfolded, type Unfolding } from '@/lib/model/unfolding';

/** One line of the grid: a lone `node`, a `fold` of alike nodes, or a `member` of an unfolded one. */
export type Line = {
  key: string;
  kind: 'node' | 'fold' | 'member';
  row: SummaryRow;
  /** The node that its cells open. For a fold, the first. */
  node: string;
  unfolded?: boolean;
  /** The fewest and the most random ports on its nodes. */
  random: [number, number];
};

export function layOutLines(rows: SummaryRow[], unfolding: Unfolding): Line[] {
  return rows.flatMap((row): Line[] => {
    const lineOf = (kind: Line['kind'], index: number): Line => {
      const [node = '', count = 0] = [row.nodes[index], row.randomPorts[index]];
      return { key: `node:${node}`, kind, row, node, random: [count, count] };
    };
    if (row.nodeCount === 1) return [lineOf('node', 0)];

    const unfolded = isUnfolded(unfolding, row.key);
    const fold = { ...lineOf('fold', 0), key: `fold:${row.key}`, unfolded, random: row.randomRange };
    return unfolded ? [fold, ...row.nodes.map((_, index) => lineOf('member', index))] : [fold];
  });
}

/** An import that names a node, and shows none of its ports. */
export const isBlank = ({ partial, cells }: SummaryRow) => partial && cells.length === 0;

const indexes = new WeakMap<Cell[], Map<string, Cell>>();

/** Undefined only where the port is known to be free. */
export function cellAt(row: SummaryRow, column: Column): Cell | undefined {
  let index = indexes.get(row.cells);
  if (!index) indexes.set(row.cells, (index = new Map(row.cells.map((cell) => [portKey(cell), cell]))));
  const cell = index.get(portKey(column));
  if (cell) return cell;

  const { protocol, port, service } = column;
  if (service && isSeen(row)) return { protocol, port, state: 'forwarded', owners: [service] };
  return isFullySeen(row) ? undefined : { protocol, port, state: 'no-data', owners: [] };
}
