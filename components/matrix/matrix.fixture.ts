import type { Finding, FindingGroup } from '@/lib/model/finding';
import type { Matrix, MatrixRow } from '@/lib/model/matrix';

export const aRow = (nodes: string[], more: Partial<MatrixRow> = {}): MatrixRow => ({
  key: nodes.join('+'),
  nodes,
  pools: ['workers'],
  sight: 'live',
  partial: false,
  faults: [],
  cells: [],
  randomPorts: nodes.map(() => 0),
  ...more,
});

export const aGroup = (more: Partial<Finding> = {}): FindingGroup => ({
  key: 'group',
  members: [{ id: 'finding', node: more.node ?? null }],
  example: {
    id: 'finding',
    state: 'open',
    kind: 'duplicate-owner',
    severity: 'critical',
    node: null,
    subject: 'kube-proxy',
    ports: [],
    title: 'kube-proxy runs twice',
    summary: '',
    remedy: '',
    evidence: [],
    ...more,
  },
});

export function aMatrix(rows: MatrixRow[], more: Partial<Matrix> = {}): Matrix {
  const nodes = rows.flatMap((row) => row.nodes).length;
  return { columns: [], rows, groups: [], totalNodes: nodes, shownNodes: nodes, hiddenFindings: 0, ...more };
}
