import { isHeld, isPodUse, type PortUse } from '@/lib/ledger/port-use';
import type { PortUsers } from '@/lib/model/matrix';
import { qualifiedName } from '@/lib/model/names';
import type { NodeView, Owner } from '@/lib/model/node-view';
import { once } from '@/lib/model/once';
import { workloadKey } from '@/lib/model/workload';

const distinct = (names: string[]) => (names.length > 1 ? [...new Set(names)].sort() : names);

/** Names the workloads and units behind the uses of one of this node's ports. */
export function portUsersOn(view: NodeView): (uses: PortUse[]) => PortUsers {
  const pods = new Map(view.pods.map((pod) => [qualifiedName(pod), pod]));
  const workloadOf = once(workloadKey);
  function placeOf(owner: Owner) {
    const pod = owner.pod && pods.get(qualifiedName(owner.pod));
    return pod ? workloadOf(pod) : (owner.unit ?? []);
  }
  return (uses) => {
    const places = distinct(uses.filter(isHeld).flatMap(({ socket }) => socket.owners.flatMap(placeOf)));
    const declaring = distinct(uses.filter(isPodUse).map(({ pod }) => workloadOf(pod)));
    return { runsIn: places.join(', ') || undefined, declaredBy: declaring.length ? declaring : undefined };
  };
}
