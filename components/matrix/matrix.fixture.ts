import { countMembers } from '@/lib/views/finding-groups';
import { summarizeRow } from '@/lib/views/summaries';

export function aRow(nodes, more = {}) {
  const row = { key: nodes.join('+'), nodes, pools: ['workers'], sight: 'live', partial: false, faults: [], cells: [] };
  return summarizeRow({ ...row, randomPorts: nodes.map(() => 0), ...more }, ['all']);
}

export function aGroup(more = {}) {
  const example = { id: 'finding', state: 'open', severity: 'critical', node: null, ...more };
  return countMembers({ key: 'group', members: [example], example });
}

export function aMatrix(rows, more = {}) {
  const nodes = rows.flatMap((row) => row.nodes).length;
  return { columns: [], rows, groups: [], totalNodes: nodes, shownNodes: nodes, hiddenFindings: 0, ...more };
}
