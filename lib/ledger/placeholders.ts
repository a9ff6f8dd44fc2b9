import { holdsHostPorts } from '@/lib/catalog/behaviour/host-programs';
import type { Catalog } from '@/lib/catalog/catalog';
import { RIGHT, rightTo } from '@/lib/catalog/default-ports';
import { addressesOverlap } from '@/lib/model/address';
import type { Owner } from '@/lib/model/node-view';
import { isInPod } from './pod-identity';
import { isPodUse, isRuleUse, isServiceUse, type Held, type PortUse } from './port-use';
import { isHostPortRule } from './rule-uses';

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
  const published =
    hostPorts[0] ?? others.filter(isRuleUse).find(({ rule }) => isHostPortRule(rule) || rule.madeBy === 'docker');
  if (!owners.length) return socket.kernel ? undefined : (published ?? service);

  // On a port of its own, such as kubelet's 10250, a program is no placeholder.
  const openedBy = (forwards: (owner: Owner) => boolean) =>
    owners.some(
      (owner) => forwards(owner) && rightTo(listener, catalog.named(owner.component), catalog) === RIGHT.none,
    );
  if (published && openedBy(({ name }) => holdsHostPorts(name))) return published;
  if (service && openedBy((owner) => node.isServiceProxy(owner))) return service;
  return hostPorts.find(({ pod }) => owners.some((owner) => isInPod(owner, pod)));
}
