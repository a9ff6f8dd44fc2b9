import { isFault, type Finding, type FindingKind } from '@/lib/model/finding';
import { CELL_STATES, type Cell, type CellState } from '@/lib/model/matrix';
import { comparePorts, DEFAULT_EPHEMERAL_RANGE, portKey } from '@/lib/model/port';
import type { Cells } from './implied-cells';
import { cellSharing } from './shared-cells';

const STATE_OF_KIND: Partial<Record<FindingKind, CellState>> = {
  'duplicate-owner': 'duplicate',
  'port-conflict': 'conflict',
  'wrong-responder': 'probe-failing',
  'probe-failing': 'probe-failing',
  'bind-failure': 'bind-failed',
  'missing-component': 'missing',
  'shadowed-port': 'shadowed',
  'stale-forward': 'stale-rule',
  'missing-forward': 'no-rule',
  'listener-stalled': 'stalled',
  'unexpected-listener': 'unexpected',
};

export const isOpenFault = (finding: Finding) => finding.state === 'open' && isFault(finding);

/** Lower is worse. An open fault outranks every muted one, and those outrank no fault. */
function rank({ state, muted }: Pick<Cell, 'state' | 'muted'>) {
  const index = CELL_STATES.indexOf(state);
  return muted || index >= CELL_STATES.indexOf('no-data') ? CELL_STATES.length + index : index;
}

type CellFault = Pick<Cell, 'protocol' | 'port' | 'state' | 'muted' | 'critical'>;

/** Drawn as warnings, unless their finding is critical. */
const MAY_BE_CRITICAL: CellState[] = ['stale-rule', 'stalled'];

function cellFaultsOf(finding: Finding): CellFault[] {
  const state = isFault(finding) && STATE_OF_KIND[finding.kind];
  if (!state) return [];
  const muted = finding.state !== 'open' || undefined;
  const critical = (finding.severity === 'critical' && MAY_BE_CRITICAL.includes(state)) || undefined;
  // An unexpected random port is another on each node, and a column for each would flood the matrix.
  const limit = state === 'unexpected' ? DEFAULT_EPHEMERAL_RANGE.from : Infinity;
  return finding.ports
    .filter(({ port }) => port > 0 && port < limit)
    .map(({ protocol, port }) => ({ protocol, port, state, muted, critical }));
}

function withFaults(plain: Cell[], faults: CellFault[]): Cell[] {
  const cells = new Map(plain.map((cell) => [portKey(cell), cell]));
  for (const { protocol, port, ...fault } of faults) {
    const key = portKey({ protocol, port });
    const cell = cells.get(key);
    if (!cell || rank(fault) < rank(cell)) cells.set(key, { protocol, port, owners: [], ...cell, ...fault });
  }
  return [...cells.values()].sort(comparePorts);
}

/** Lays a node's findings over its row. A random port with a fault moves to `cells`, so that it gets a column. */
export function overlayFindings(row: Cells, findings: Finding[], share = cellSharing()): Cells {
  if (findings.length === 0) return row;
  const faults = findings.flatMap(cellFaultsOf);
  const keys = new Set(faults.map(portKey));
  const isFaulty = (cell: Cell) => keys.has(portKey(cell));
  const moved = row.randomCells.filter(isFaulty);
  return {
    cells: share(row.cells, JSON.stringify([faults, moved]), () => withFaults([...row.cells, ...moved], faults)),
    randomCells: moved.length > 0 ? row.randomCells.filter((cell) => !isFaulty(cell)) : row.randomCells,
  };
}
