import { matchesPortFilter } from '@/lib/model/port';
import type { Manifest } from '@/lib/model/preflight';
import type { Predicted } from './collision';
import type { Plan } from './planned';

/** A manifest's collisions on one node, or with `null` in the whole cluster. Nodes that are alike share one `shared` list. */
type Found = { node: string | null; own: Predicted[]; shared: Predicted[] };
export type CheckedPlan = Plan & { found: Found[]; accepted: Found[] };

/** Shared, since a large check has half a million of these lists. */
const NONE: Predicted[] = [];

/** Of two manifests that collide with each other, either may accept it. */
function isAccepted({ use, other }: Predicted): boolean {
  const accepts = ({ accepted }: Manifest) => accepted !== undefined && matchesPortFilter(accepted, use);
  return accepts(use.manifest) || ('manifest' in other && accepts(other.manifest));
}

const isOpen = (each: Predicted) => !isAccepted(each);

/** Adds collisions to a manifest's `found`, or to its `accepted` where an annotation accepts them. */
export function addFound(to: CheckedPlan, node: string | null, own = NONE, shared = NONE): void {
  if (own.some(isAccepted) || shared.some(isAccepted)) {
    to.accepted.push({ node, own: own.filter(isAccepted), shared: shared.filter(isAccepted) });
    [own, shared] = [own.filter(isOpen), shared.filter(isOpen)];
  }
  if (own.length + shared.length > 0) to.found.push({ node, own, shared });
}
