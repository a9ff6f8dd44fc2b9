import type { Cell, NodeRow } from '@/lib/model/matrix';
import { canonicalJson } from './encoding';

/**
 * What is left of a row without its labels, which seldom change, and its cells, which its pattern names.
 * Random cells differ mostly by number, so they are pairs of an index into `shapes` and a port, laid end to end.
 */
export type StoredRow = Omit<NodeRow, 'labels' | 'cells' | 'randomCells'> & { shapes: Cell[]; random: number[] };

export function toStoredRow({ labels, cells, randomCells, ...rest }: NodeRow): StoredRow {
  const indexes = new Map<string, number>();
  const shapes: Cell[] = [];
  const random = randomCells.flatMap((cell) => {
    const shape = { ...cell, port: 0 };
    const key = canonicalJson(shape);
    if (!indexes.has(key)) indexes.set(key, shapes.push(shape) - 1);
    return [indexes.get(key)!, cell.port];
  });
  return { ...rest, shapes, random };
}

export function fromStoredRow(
  { shapes, random, ...rest }: StoredRow,
  labels: NodeRow['labels'],
  cells: Cell[],
): NodeRow {
  const randomCells: Cell[] = [];
  for (let pair = 0; pair < random.length; pair += 2) {
    randomCells.push({ ...shapes[random[pair]!]!, port: random[pair + 1]! });
  }
  return Object.assign(rest, { labels, cells, randomCells });
}
