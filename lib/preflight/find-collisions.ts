import { hasAddress, proxyMode } from '@/lib/catalog/behaviour/kube-proxy';
import type { Catalog } from '@/lib/catalog/catalog';
import { collide, servicesCollide, type Outcome } from '@/lib/ledger/collide';
import { Ledger } from '@/lib/ledger/ledger';
import { onPorts } from '@/lib/ledger/on-ports';
import { isServiceUse, type ActualUse } from '@/lib/ledger/port-use';
import type { ServiceUses } from '@/lib/ledger/service-uses';
import { addTo, groupBy } from '@/lib/model/group-by';
import type { NodeView } from '@/lib/model/node-view';
import { once } from '@/lib/model/once';
import { matchesPortFilter, type Port } from '@/lib/model/port';
import type { Manifest } from '@/lib/model/preflight';
import { againstNode } from './against-node';
import type { Predicted } from './collision';
import { isServiceOf } from './installed';
import { portNumbersOf, type Plan, type PlannedUse } from './planned';

/** A manifest's collisions on one node, or with `null` in the whole cluster. Nodes that are alike share one `shared` list. */
type Found = { node: string | null; own: Predicted[]; shared: Predicted[] };
export type CheckedPlan = Plan & { found: Found[]; accepted: Found[] };

/** Shared, since a large check has half a million of these lists. */
const NONE: Predicted[] = [];
/** A finding names no more than this many others on a port. */
const MOST_NAMED = 6;

export const distinctTargets = (plans: CheckedPlan[]) => [...new Set(plans.map(({ targets }) => targets))];

/** Fills each plan's `found` and `accepted`. `manifests` also has those that take no port, which still replace their pods. */
export function findCollisions(
  plans: CheckedPlan[],
  manifests: Manifest[],
  views: NodeView[],
  services: ServiceUses,
  catalog: Catalog,
) {
  const planned = plans.flatMap(({ uses }) => uses);
  const numbers = portNumbersOf(manifests);
  const isWanted = ({ port }: Port) => numbers.has(port);
  const staying = services.all.filter(
    (use) => isWanted(use) && !manifests.some((each) => isServiceOf(each, use.service)),
  );

  // Services collide with each other alike on every node.
  const plannedServices = planned.filter((use) => 'service' in use);
  const amongServices = collisionsAmong(plannedServices, staying, servicesCollide);
  for (const plan of plans) addFound(plan, null, [], amongServices.get(plan.manifest));

  // Most nodes get the same manifests, whose collisions with each other are then worked out once. The key has all that
  // those depend on: the proxy's mode, the external IPs that the node has, and which manifests reach it.
  const allTargets = distinctTargets(plans);
  const externalIPs = [
    ...new Set([...planned, ...staying].flatMap(({ via, address }) => (via === 'external-ip' ? address : []))),
  ];
  const keyOf = (view: NodeView) =>
    `${proxyMode(view)} ${externalIPs.filter((address) => hasAddress(view, address))} ${allTargets.map(({ nodes }) => Number(nodes.has(view))).join('')}`;
  const plansOn = once((view: NodeView) => amongWorkloads(plans, staying, view), keyOf);

  for (const view of views) {
    const { here, byPort, collisions } = plansOn(view);
    if (!here.length) continue;
    const onNode = againstNode(byPort, new Ledger(onPorts(view, isWanted), catalog, services), manifests);
    for (const plan of here) addFound(plan, view.name, onNode.get(plan.manifest), collisions.get(plan.manifest));
  }
}

/** The plans that reach a node, their uses there, and how workloads among them collide with Services and with each other. */
function amongWorkloads(plans: CheckedPlan[], installed: ActualUse[], view: NodeView) {
  const here = plans.filter(({ targets }) => targets.nodes.has(view));
  const isHere = ({ via, address }: ActualUse) => via !== 'external-ip' || hasAddress(view, address);
  const planned = here.flatMap(({ uses }) => uses).filter(isHere);
  const node = { view, podsOn: () => [] };
  const collisions = collisionsAmong<ActualUse>(planned, installed.filter(isHere), (use, other) =>
    isServiceUse(use) && isServiceUse(other) ? undefined : collide(use, other, node),
  );
  return { here, byPort: groupBy(planned, ({ port }) => port), collisions };
}

/** Compares each planned use with the installed Services and the earlier manifests, so of two the later one is named. */
function collisionsAmong<T extends ActualUse>(
  planned: (T & PlannedUse)[],
  installed: T[],
  judge: (use: T, other: T) => Outcome | undefined,
): Map<Manifest, Predicted[]> {
  const earlier: Map<number, T[]> = groupBy(installed, ({ port }) => port);
  const found = new Map<Manifest, Predicted[]>();
  for (const use of planned) {
    let named = 0;
    for (const other of earlier.get(use.port) ?? []) {
      const outcome = judge(use, other);
      if (outcome) addTo(found, use.manifest, { use, other, outcome });
      if (outcome && ++named === MOST_NAMED) break;
    }
    addTo(earlier, use.port, use);
  }
  return found;
}

/** Of two manifests that collide with each other, either may accept it. */
function isAccepted({ use, other }: Predicted): boolean {
  const accepts = ({ accepted }: Manifest) => accepted !== undefined && matchesPortFilter(accepted, use);
  return accepts(use.manifest) || ('manifest' in other && accepts(other.manifest));
}

const isOpen = (each: Predicted) => !isAccepted(each);

/** Adds collisions to a manifest's `found`, or to its `accepted` where an annotation accepts them. */
function addFound(to: CheckedPlan, node: string | null, own = NONE, shared = NONE): void {
  if (own.some(isAccepted) || shared.some(isAccepted)) {
    to.accepted.push({ node, own: own.filter(isAccepted), shared: shared.filter(isAccepted) });
    [own, shared] = [own.filter(isOpen), shared.filter(isOpen)];
  }
  if (own.length + shared.length > 0) to.found.push({ node, own, shared });
}
