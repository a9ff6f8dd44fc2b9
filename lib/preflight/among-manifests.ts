import { hasAddress, proxyMode } from '@/lib/catalog/behaviour/kube-proxy';
import { collide, servicesCollide, type Outcome } from '@/lib/ledger/collide';
import { isServiceUse, type ActualUse, type ServiceUse } from '@/lib/ledger/port-use';
import { addTo, groupBy } from '@/lib/model/group-by';
import type { NodeView } from '@/lib/model/node-view';
import type { Manifest } from '@/lib/model/preflight';
import type { Predicted } from './collision';
import type { PlannedUse } from './planned';

/** A finding names no more than this many others on a port. */
const MOST_NAMED = 6;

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

/** Between Services, which is the same on every node. */
export function amongServices(planned: PlannedUse[], installed: ServiceUse[]) {
  const services = planned.filter((use) => 'service' in use);
  return collisionsAmong(services, installed, servicesCollide);
}

/** Of workloads with Services and with each other, on one node. It depends on the node only through `nodeKey`. */
export function amongWorkloads(planned: PlannedUse[], installed: ServiceUse[], view: NodeView) {
  const isHere = ({ via, address }: ActualUse) => via !== 'external-ip' || hasAddress(view, address);
  const node = { view, podsOn: () => [] };
  const here = planned.filter(isHere);
  return {
    byPort: groupBy(here, ({ port }) => port),
    collisions: collisionsAmong<ActualUse>(here, installed.filter(isHere), (use, other) =>
      isServiceUse(use) && isServiceUse(other) ? undefined : collide(use, other, node),
    ),
  };
}

export const nodeKey = (view: NodeView, externalIPs: string[]) =>
  `${proxyMode(view)} ${externalIPs.filter((address) => hasAddress(view, address))}`;
