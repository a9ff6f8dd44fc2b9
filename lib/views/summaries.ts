// The forms that the screens poll: lists that grow with a fault are replaced by their counts and first few names.
import type { PortReport, PortSummary } from '@/lib/model/inventory';
import { FIRST_NODES } from '@/lib/model/limits';
import type { Matrix, MatrixRow, MatrixSummary, SummaryRow } from '@/lib/model/matrix';
import { ALL, isUnfolded, type Unfolding } from '@/lib/model/unfolding';
import { countMembers } from './finding-groups';

export function summarizeRow(row: MatrixRow, unfolding: Unfolding): SummaryRow {
  const named = isUnfolded(unfolding, row.key) ? Infinity : FIRST_NODES;
  return {
    ...row,
    nodeCount: row.nodes.length,
    randomRange: [Math.min(...row.randomPorts), Math.max(...row.randomPorts)],
    nodes: row.nodes.slice(0, named),
    randomPorts: row.randomPorts.slice(0, named),
  };
}

/** Rows keep all their names, which do not grow with a fault, so that unfolding one needs no request. */
export const summarizeMatrix = (matrix: Matrix): MatrixSummary => ({
  ...matrix,
  rows: matrix.rows.map((row) => summarizeRow(row, [ALL])),
  groups: matrix.groups.map(countMembers),
});

export function summarizePort({ holders, free, unknown, groups, ...port }: PortReport, names: number): PortSummary {
  const first = (nodes: string[]) => ({ nodeCount: nodes.length, nodes: nodes.slice(0, names) });
  return {
    ...port,
    holders: holders.map((holder) => ({ ...holder, ...first(holder.nodes) })),
    free: first(free),
    unknown: first(unknown),
    groups: groups.map(countMembers),
  };
}
