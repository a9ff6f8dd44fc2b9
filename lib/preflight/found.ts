import { matchesPortFilter } from '@/lib/model/port';
import type { Manifest } from '@/lib/model/preflight';
import type { Predicted } from './collision';

/** A manifest's collisions on one node, or with `null` in the whole cluster. Nodes that are alike share one `shared` list. */
export type Found = { node: string | null; own: Predicted[]; shared: Predicted[] };

const NONE: Predicted[] = [];

/** Of two manifests that collide with each other, either may accept it. */
function isAccepted({ use, other }: Predicted): boolean {
  const accepts = ({ accepted }: Manifest) => accepted !== undefined && matchesPortFilter(accepted, use);
  return accepts(use.manifest) || ('manifest' in other && accepts(other.manifest as Manifest));
}

/** Files collisions as found, or as accepted by an annotation. */
export function record(
  plan: { found: Found[]; accepted: Found[] },
  node: string | null,
  own = NONE,
  shared = NONE,
): void {
  if (own.length + shared.length === 0) return;
  if (!own.some(isAccepted) && !shared.some(isAccepted)) {
    plan.found.push({ node, own, shared });
    return;
  }
  plan.accepted.push({ node, own: own.filter(isAccepted), shared: shared.filter(isAccepted) });
  const isOpen = (each: Predicted) => !isAccepted(each);
  record(plan, node, own.filter(isOpen), shared.filter(isOpen));
}
