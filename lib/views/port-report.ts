import type { Catalog } from '@/lib/catalog/catalog';
import { workloadKey } from '@/lib/model/workload';
import { groupBy } from '@/lib/model/group-by';
import type { HolderGroup, PortReport } from '@/lib/model/inventory';
import { CELL_STATES, type Cell } from '@/lib/model/matrix';
import type { NodeView, Owner } from '@/lib/model/node-view';
import { portKey, samePort, type Port } from '@/lib/model/port';
import { groupFindings } from './finding-groups';
import { perState } from './per-state';
import { select, type RowFilter } from './selection';
import { serviceClaims } from './service-claims';
import type { Snapshot } from './snapshot';

/** A way of holding a port is odd when another is this many times as common. */
const ODD_RATIO = 4;

const faultRank = ({ state }: Pick<Cell, 'state'>) =>
  Math.min(CELL_STATES.indexOf(state), CELL_STATES.indexOf('no-data'));
const isFaulty = (use: Pick<Cell, 'state'>) => faultRank(use) < CELL_STATES.indexOf('no-data');

const provesAbsence = (view: NodeView, { protocol }: Port) => view.complete[protocol] && view.sight !== 'stale';

function placeOf(owner: Owner, view: NodeView) {
  const pod = view.pods.find(({ namespace, name }) => namespace === owner.pod?.namespace && name === owner.pod.name);
  return pod ? workloadKey(pod) : owner.unit;
}

function holdingOn(
  view: NodeView,
  cell: Cell | undefined,
  port: Port,
  services: string[],
): Omit<HolderGroup, 'odd' | 'nodes'> {
  const sockets = view.listeners.filter((listener) => samePort(listener, port));
  const places = sockets.flatMap(({ owners }) => owners.flatMap((owner) => placeOf(owner, view) ?? []));
  const declaring = view.pods.filter((pod) => pod.ports.some((declared) => samePort(declared, port)));
  const seen = sockets.length > 0 ? view.sight !== 'stale' : provesAbsence(view, port);
  return {
    owner: (sockets.length > 0 && cell?.owners.join(', ')) || null,
    runsIn: [...new Set(places)].sort().join(', ') || undefined,
    binding: sockets.length === 0 ? 'unbound' : cell?.loopback ? 'loopback' : 'exposed',
    unseen: !seen || undefined,
    state: cell?.state ?? 'forwarded',
    declaredBy: [...new Set([...declaring.map(workloadKey), ...services])].sort(),
  };
}

async function report(snapshot: Snapshot, port: Port, filter: RowFilter, catalog: Catalog): Promise<PortReport> {
  const { rows, nodes, findings, claims } = await select(snapshot, { ...filter, port: portKey(port) });
  const cells = new Map(nodes.map(({ row, cells }) => [row.name, cells[0]]));
  const services = serviceClaims(snapshot.services).filter((claim) => samePort(claim, port));
  const views = new Map((await snapshot.views(rows.map(({ name }) => name))).map((view) => [view.name, view]));

  const uses = [];
  const free = [];
  const unknown = [];
  for (const row of rows) {
    const view = views.get(row.name);
    const cell = cells.get(row.name);
    const here = services.filter(({ address }) => !address || view?.addresses?.includes(address));
    if (view && (cell || claims.length > 0 || here.length > 0)) {
      const names = here.map(({ service }) => `Service ${service}`);
      uses.push({ node: row.name, use: holdingOn(view, cell, port, names) });
    } else if (view && provesAbsence(view, port)) free.push(row.name);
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
