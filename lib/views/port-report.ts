import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Catalog } from '@/lib/catalog/catalog';
import { describeUse } from '@/lib/diagnosis/wording';
import { groupBy } from '@/lib/model/group-by';
import type { HolderGroup, PortReport } from '@/lib/model/inventory';
import { CELL_STATES, isFaultState, type Cell, type NodeRow } from '@/lib/model/matrix';
import { portKey, type Port } from '@/lib/model/port';
import { isSeen } from '@/lib/model/sight';
import { groupFindings } from './finding-groups';
import { snapshotCache } from './snapshot-cache';
import { portByNode, type PortOnNode } from './port-by-node';
import { select, type RowFilter } from './selection';
import type { Snapshot } from './snapshot';

/** A way of holding a port is odd when another is this many times as common. */
const ODD_RATIO = 4;

const faultRank = ({ state }: Pick<Cell, 'state'>) =>
  Math.min(CELL_STATES.indexOf(state), CELL_STATES.indexOf('no-data'));

const provesAbsence = (row: NodeRow, { listed }: PortOnNode) => listed && isSeen(row);

function holdingOn(row: NodeRow, cell: Cell | undefined, here: PortOnNode): Omit<HolderGroup, 'odd' | 'nodes'> {
  const { hasSocket, runsIn, declaredBy = [], services } = here;
  const seen = hasSocket ? isSeen(row) : provesAbsence(row, here);
  return {
    owner: (hasSocket && cell?.owners.join(', ')) || null,
    runsIn,
    binding: !hasSocket ? 'unbound' : cell?.loopback ? 'loopback' : 'exposed',
    unseen: !seen || undefined,
    state: cell?.state ?? 'forwarded',
    critical: cell?.critical,
    declaredBy: [...new Set([...declaredBy, ...services.map(describeUse)])].sort(),
    forwardedBy: (!hasSocket && cell?.read && declaredBy.length === 0 && cell.owners.join(', ')) || undefined,
  };
}

async function report(snapshot: Snapshot, port: Port, filter: RowFilter, catalog: Catalog): Promise<PortReport> {
  const { rows, nodes, findings } = await select(snapshot, { ...filter, port: portKey(port) });
  const cells = new Map(nodes.map(({ row, cells }) => [row.name, cells[0]]));
  await nextTurn();
  const byNode = await portByNode(snapshot, rows, port, catalog);

  const uses = [];
  const free = [];
  const unknown = [];
  for (const row of rows) {
    const here = byNode.get(row.name);
    const cell = cells.get(row.name);
    if (here && (cell || here.services.length > 0)) uses.push({ node: row.name, use: holdingOn(row, cell, here) });
    else if (here && provesAbsence(row, here)) free.push(row.name);
    else unknown.push(row.name);
  }

  await nextTurn();
  const groups = [...groupBy(uses, ({ use }) => JSON.stringify(use)).values()];
  const commonest = Math.max(0, ...groups.filter(([{ use }]) => !use.unseen).map(({ length }) => length));
  const holders = groups
    .map((group) => {
      const { use } = group[0];
      return {
        ...use,
        odd: isFaultState(use.state) || (!use.unseen && group.length * ODD_RATIO <= commonest),
        nodes: group.map(({ node }) => node),
      };
    })
    .sort((a, b) => faultRank(a) - faultRank(b) || Number(b.odd) - Number(a.odd) || a.nodes.length - b.nodes.length);
  return {
    ...port,
    components: catalog.onPort(port).map(({ name }) => name),
    holders,
    free,
    unknown,
    groups: groupFindings(findings),
  };
}

const cached = snapshotCache<PortReport>();

export const portReport = (snapshot: Snapshot, port: Port, filter: RowFilter, catalog: Catalog) =>
  cached(snapshot, { port, filter }, () => report(snapshot, port, filter, catalog));
