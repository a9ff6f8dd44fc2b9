import type { Catalog } from '@/lib/catalog/catalog';
import { workloadKey } from '@/lib/model/workload';
import { describeUser } from '@/lib/diagnosis/wording';
import { Ledger } from '@/lib/ledger/ledger';
import { onPorts } from '@/lib/ledger/on-ports';
import { isListener, isPodUse, isServiceUse, type PortUse } from '@/lib/ledger/port-use';
import { ServiceUses } from '@/lib/ledger/service-uses';
import { groupBy } from '@/lib/model/group-by';
import type { HolderGroup, PortReport } from '@/lib/model/inventory';
import { CELL_STATES, type Cell } from '@/lib/model/matrix';
import { qualifiedName } from '@/lib/model/names';
import type { NodeView } from '@/lib/model/node-view';
import { portKey, samePort, type Port } from '@/lib/model/port';
import { groupFindings } from './finding-groups';
import { perState } from './per-state';
import { select, type RowFilter } from './selection';
import type { Snapshot } from './snapshot';

/** A way of holding a port is odd when another is this many times as common. */
const ODD_RATIO = 4;

const faultRank = ({ state }: Pick<Cell, 'state'>) =>
  Math.min(CELL_STATES.indexOf(state), CELL_STATES.indexOf('no-data'));
const isFaulty = (use: Pick<Cell, 'state'>) => faultRank(use) < CELL_STATES.indexOf('no-data');

const provesAbsence = (view: NodeView, { protocol }: Port) => view.complete[protocol] && view.sight !== 'stale';

function holdingOn(
  view: NodeView,
  cell: Cell | undefined,
  port: Port,
  uses: PortUse[],
): Omit<HolderGroup, 'odd' | 'nodes'> {
  const sockets = uses.filter(isListener);
  const workloads = new Map(view.pods.map((pod) => [qualifiedName(pod), pod]));
  const places = sockets.flatMap(({ socket }) =>
    socket.owners.flatMap((owner) => {
      const pod = owner.pod && workloads.get(qualifiedName(owner.pod));
      return pod ? workloadKey(pod) : (owner.unit ?? []);
    }),
  );
  const declaring = uses.flatMap((use) =>
    isPodUse(use) ? workloadKey(use.pod) : isServiceUse(use) ? describeUser(use) : [],
  );
  const seen = sockets.length > 0 ? view.sight !== 'stale' : provesAbsence(view, port);
  return {
    owner: (sockets.length > 0 && cell?.owners.join(', ')) || null,
    runsIn: [...new Set(places)].sort().join(', ') || undefined,
    binding: sockets.length === 0 ? 'unbound' : cell?.loopback ? 'loopback' : 'exposed',
    unseen: !seen || undefined,
    state: cell?.state ?? 'forwarded',
    declaredBy: [...new Set(declaring)].sort(),
  };
}

async function report(snapshot: Snapshot, port: Port, filter: RowFilter, catalog: Catalog): Promise<PortReport> {
  const { rows, nodes, findings } = await select(snapshot, { ...filter, port: portKey(port) });
  const cells = new Map(nodes.map(({ row, cells }) => [row.name, cells[0]]));
  const services = new ServiceUses(snapshot.services);
  const views = new Map((await snapshot.views(rows.map(({ name }) => name))).map((view) => [view.name, view]));

  const uses = [];
  const free = [];
  const unknown = [];
  for (const row of rows) {
    const view = views.get(row.name);
    const cell = cells.get(row.name);
    const here = view
      ? new Ledger(
          onPorts(view, (other) => samePort(other, port)),
          catalog,
          services,
        ).on(port)
      : [];
    if (view && (cell || here.some(isServiceUse)))
      uses.push({ node: row.name, use: holdingOn(view, cell, port, here) });
    else if (view && provesAbsence(view, port)) free.push(row.name);
    else unknown.push(row.name);
  }

  const groups = [...groupBy(uses, ({ use }) => JSON.stringify(use)).values()];
  const commonest = Math.max(0, ...groups.filter(([{ use }]) => !use.unseen).map(({ length }) => length));
  const holders = groups
    .map((group) => {
      const { use } = group[0];
      return {
        ...use,
        odd: isFaulty(use) || (!use.unseen && group.length * ODD_RATIO <= commonest),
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

const shared = perState<PortReport>();

export const portReport = (snapshot: Snapshot, port: Port, filter: RowFilter, catalog: Catalog) =>
  shared(snapshot, { port, filter }, () => report(snapshot, port, filter, catalog));
