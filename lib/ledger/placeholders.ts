import { holdsHostPorts } from '@/lib/catalog/behaviour/host-programs';
import { RIGHT } from '@/lib/catalog/default-ports';
import { addressesOverlap } from '@/lib/model/address';
import type { Owner } from '@/lib/model/node-view';
import type { Port } from '@/lib/model/port';
import { isInPod } from './pod-identity';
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
