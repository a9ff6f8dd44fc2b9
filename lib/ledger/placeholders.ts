import { holdsHostPorts } from '@/lib/catalog/behaviour/host-programs';
import type { Catalog } from '@/lib/catalog/catalog';
import { RIGHT, rightTo } from '@/lib/catalog/default-ports';
import { addressesOverlap } from '@/lib/model/address';
import type { Owner } from '@/lib/model/node-view';
import { isInPod } from './pod-identity';
import { isPodUse, isServiceUse, type Held, type PortUse } from './port-use';

type Node = { catalog: Catalog; isServiceProxy(owner: Owner): boolean };

/** Which of the other uses of its port a listener was opened for, if any. */
export function placeholderOf(listener: Held, others: PortUse[], node: Node): Held['placeholderOf'] {
  const { catalog } = node;
  const { owners, socket, address } = listener;
  const hostPorts = others
    .filter(isPodUse)
    .filter((use) => use.how === 'forwarded' && addressesOverlap(use.address, address));
  const services = others.filter(isServiceUse);
  const service = services.find(({ via }) => via === 'health-check') ?? services[0];
  if (!owners.length) return socket.kernel ? undefined : (hostPorts[0] ?? service);

  // On a port of its own, such as kubelet's 10250, a program is no placeholder.
  const openedBy = (forwards: (owner: Owner) => boolean) =>
    owners.some(
      (owner) => forwards(owner) && rightTo(listener, catalog.named(owner.component), catalog) === RIGHT.none,
    );
  if (hostPorts[0] && openedBy(({ name }) => holdsHostPorts(name))) return hostPorts[0];
  if (service && openedBy((owner) => node.isServiceProxy(owner))) return service;
  return hostPorts.find(({ pod }) => owners.some((owner) => isInPod(owner, pod)));
}
