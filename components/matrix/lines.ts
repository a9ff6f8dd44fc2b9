import type { SummaryRow } from '@/lib/model/matrix';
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

/** A node whose listing is not whole and has none of the ports shown, as in an import that only names it. */
export const isBlank = ({ partial, cells }: SummaryRow) => partial && cells.length === 0;
