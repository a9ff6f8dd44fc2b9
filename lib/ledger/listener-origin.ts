// What the other uses of a port say about whose a listener is.
import { holdsHostPorts } from '@/lib/catalog/behaviour/host-programs';
import type { Catalog } from '@/lib/catalog/catalog';
import { RIGHT } from '@/lib/catalog/default-ports';
import { addressesOverlap } from '@/lib/model/address';
import type { Owner } from '@/lib/model/node-view';
import type { Pod } from '@/lib/model/objects';
import type { Port } from '@/lib/model/port';
import { blocks } from './bind-address';
import { isDown, isInPod, mayBeInPod } from './pod-identity';
import { isPodUse, isRuleUse, isServiceUse, type Held, type PortUse } from './port-use';
import { publishesPort } from './rule-uses';

type Node = { isServiceProxy(owner: Owner): boolean; rightOf(owner: Owner, port: Port): number };

/** The hostPort, Service or rule for which a runtime or proxy opened this listener, if any. */
export function placeholderOf(listener: Held, others: PortUse[], node: Node): Held['placeholderOf'] {
  const { owners, socket, address } = listener;
  const hostPorts = others
    .filter(isPodUse)
    .filter((use) => use.how === 'forwarded' && addressesOverlap(use.address, address));
  const services = others.filter(isServiceUse);
  const service = services.find(({ via }) => via === 'health-check') ?? services[0];
  const published = hostPorts[0] ?? others.filter(isRuleUse).find(({ rule }) => publishesPort(rule));
  if (!owners.length) return socket.kernel ? undefined : (published ?? service);

  // On a port of its own, such as kubelet's 10250, a program is no placeholder.
  const openedBy = (forwards: (owner: Owner) => boolean) =>
    owners.some((owner) => forwards(owner) && node.rightOf(owner, listener) === RIGHT.none);
  if (published && openedBy(({ name }) => holdsHostPorts(name))) return published;
  if (service && openedBy((owner) => node.isServiceProxy(owner))) return service;
  return hostPorts.find(({ pod }) => owners.some((owner) => isInPod(owner, pod)));
}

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
