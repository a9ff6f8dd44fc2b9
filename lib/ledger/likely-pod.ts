import type { Catalog } from '@/lib/catalog/catalog';
import type { Pod } from '@/lib/model/objects';
import { blocks } from './bind-address';
import { isDown, mayBeInPod } from './pod-identity';
import { isPodUse, type Held, type PortUse } from './port-use';

/** The pod of a listener without a cgroup: the one running host-network pod that declares its port or is probed on it. */
export function likelyPodOf({ owners, socket, address }: Held, others: PortUse[], catalog: Catalog): Pod | undefined {
  if (socket.kernel || owners.some(({ pod, podUid }) => pod ?? podUid)) return undefined;
  const failing = new Set(others.map((use) => use.via === 'bind-error' && use.error.pod?.name));
  const running = others
    .filter(isPodUse)
    .filter(
      (use) => use.how === 'declared' && !isDown(use) && !failing.has(use.pod.name) && blocks(address, use.address),
    );
  const [first] = running;
  if (!first || running.some(({ pod }) => pod !== first.pod)) return undefined;
  return !owners.length || owners.some((owner) => mayBeInPod(owner, first, catalog)) ? first.pod : undefined;
}
