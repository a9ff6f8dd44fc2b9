import type { Catalog } from '@/lib/catalog/catalog';
import { compareSeverity, isFault, SEVERITIES } from '@/lib/model/finding';
import { groupBy } from '@/lib/model/group-by';
import type { Cell, Matrix, MatrixRow, NodeFilter } from '@/lib/model/matrix';
import { compareNames } from '@/lib/model/names';
import type { Sight } from '@/lib/model/node-view';
import { unlistedOf } from '@/lib/model/sight';
import { digest, uniqueDigests } from './digest';
import { fillColumns } from './fill-columns';
import { groupFindings } from './finding-groups';
import { matrixColumns } from './matrix-columns';
import { isOpenFault } from './overlay';
import { snapshotCache } from './snapshot-cache';
import { select, type SelectedNode } from './selection';
import { nodePortsOf } from './service-ports';
import type { Snapshot } from './snapshot';

const SIGHT_ORDER: Sight[] = ['stale', 'unconfirmed', 'malformed', 'no-agent', 'live', 'capture', 'not-covered'];

const faultsOf = ({ findings }: SelectedNode) => findings.filter(isOpenFault).sort(compareSeverity);

function mutedState({ findings }: SelectedNode): MatrixRow['muted'] {
  const states = findings.filter(isFault).map(({ state }) => state);
  return states.includes('open') ? undefined : (['silenced', 'pending'] as const).find((it) => states.includes(it));
}

function foldRows(nodes: SelectedNode[]): MatrixRow[] {
  // Most nodes share their cells, so each array is digested once.
  const patterns = new Map<Cell[], string>();
  function portsKey({ row, cells }: SelectedNode) {
    if (!patterns.has(cells)) patterns.set(cells, cells === row.cells ? row.pattern : digest(cells));
    return `${patterns.get(cells)} ${row.sight} ${row.partial}`;
  }
  const foldKey = (node: SelectedNode) =>
    `${portsKey(node)} ${faultsOf(node)
      .map(({ group }) => group)
      .sort()} ${mutedState(node)} ${unlistedOf(node.row)} ${node.row.notReady}`;

  const keyOf = uniqueDigests();
  return [...groupBy(nodes, foldKey)].map(([fold, alike]) => {
    const [first] = alike;
    const faults = faultsOf(first);
    const unlisted = unlistedOf(first.row);
    return {
      // Links made by release 0.1 hold this key, so it is still made from the titles.
      key: keyOf(`${portsKey(first)} ${faults.map(({ severity, title }) => severity + title)}`, fold).slice(0, 10),
      nodes: alike.map(({ row }) => row.name),
      pools: [...new Set(alike.map(({ row }) => row.pool))].sort(compareNames),
      sight: first.row.sight,
      heardAt: first.row.heardAt && alike.map(({ row }) => row.heardAt).sort()[0],
      partial: first.row.partial,
      unlisted: unlisted.length > 0 ? unlisted : undefined,
      notReady: first.row.notReady,
      severity: faults[0]?.severity,
      faults: [...new Set(faults.map(({ title }) => title))],
      muted: mutedState(first),
      cells: first.cells,
      randomPorts: alike.map(({ randomCells }) => randomCells.length),
    };
  });
}

function urgency({ severity, muted }: MatrixRow) {
  if (severity) return SEVERITIES.indexOf(severity);
  return SEVERITIES.length + (muted ? 0 : 1);
}

const compareRows = (a: MatrixRow, b: MatrixRow) =>
  urgency(a) - urgency(b) ||
  SIGHT_ORDER.indexOf(a.sight) - SIGHT_ORDER.indexOf(b.sight) ||
  Number(b.notReady ?? false) - Number(a.notReady ?? false) ||
  b.nodes.length - a.nodes.length;

async function draw(snapshot: Snapshot, filter: NodeFilter, catalog: Catalog): Promise<Matrix> {
  const selection = await select(snapshot, filter);
  const { nodes, findings, nodePorts } = selection;
  const rows = foldRows(fillColumns(selection)).sort(compareRows);
  return {
    columns: matrixColumns(rows, findings, nodePorts, catalog, nodePortsOf(snapshot.services)),
    rows,
    groups: groupFindings(findings),
    totalNodes: snapshot.rows.length,
    shownNodes: nodes.length,
    hiddenFindings: snapshot.findings.filter(isOpenFault).length - findings.filter(isOpenFault).length,
  };
}

const cached = snapshotCache<Matrix>();

export const buildMatrix = (snapshot: Snapshot, filter: NodeFilter, catalog: Catalog) =>
  cached(snapshot, filter, () => draw(snapshot, filter, catalog));
