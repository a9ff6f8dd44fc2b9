import { isFault, type Finding, type FindingKind } from '@/lib/model/finding';
import { CELL_STATES, type Cell, type CellState, type NodeRow } from '@/lib/model/matrix';
import { comparePorts, portKey } from '@/lib/model/port';

const STATE_OF_KIND: Partial<Record<FindingKind, CellState>> = {
  'duplicate-owner': 'duplicate',
  'port-conflict': 'conflict',
  'wrong-responder': 'probe-failing',
  'probe-failing': 'probe-failing',
  'bind-failure': 'bind-failed',
  'missing-component': 'missing',
  'shadowed-port': 'shadowed',
};

export const isOpenFault = (finding: Finding) => finding.state === 'open' && isFault(finding);

/** Lower is worse. An open fault outranks every muted one, and those outrank no fault. */
function rank({ state, muted }: Pick<Cell, 'state' | 'muted'>) {
  const index = CELL_STATES.indexOf(state);
  return muted || index >= CELL_STATES.indexOf('no-data') ? CELL_STATES.length + index : index;
}

/** Lays a node's findings over its row. A random port with a fault moves to `cells`, so that it gets a column. */
export function overlayFindings(row: NodeRow, findings: Finding[]): Pick<NodeRow, 'cells' | 'randomCells'> {
  if (findings.length === 0) return row;
  const cells = new Map(row.cells.map((cell) => [portKey(cell), cell]));
  const random = new Map(row.randomCells.map((cell) => [portKey(cell), cell]));
  for (const finding of findings.filter(isFault)) {
    const state = STATE_OF_KIND[finding.kind];
    if (!state) continue;
    const fault = { state, muted: finding.state !== 'open' || undefined };
    for (const { protocol, port } of finding.ports.filter(({ port }) => port > 0)) {
      const key = portKey({ protocol, port });
      const cell = cells.get(key) ?? random.get(key);
      random.delete(key);
      if (!cell || rank(fault) < rank(cell)) cells.set(key, { protocol, port, owners: [], ...cell, ...fault });
    }
  }
  return { cells: [...cells.values()].sort(comparePorts), randomCells: [...random.values()] };
}
