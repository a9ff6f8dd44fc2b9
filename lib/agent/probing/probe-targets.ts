import { CORE_COMPONENTS } from '@/lib/catalog/built-in/kubernetes';
import { runningComponents } from '@/lib/agent/collectors/instances';
import type { Catalog } from '@/lib/catalog/catalog';
import type { Component, ComponentProbe } from '@/lib/catalog/component';
import { isLoopback, isWildcard } from '@/lib/model/address';
import { inRange } from '@/lib/model/port';
import type { Socket } from '@/lib/model/socket-table';

/** Only Kubernetes uses these ports, unlike the API server's 6443, which a load balancer often holds. */
const KUBERNETES_PORTS = { from: 10248, to: 10259 };
const MAX_TARGETS = 64;

export type ProbeTarget = ComponentProbe & {
  /** Tried in turn, until one does not refuse the connection. */
  addresses: string[];
  /** The listener's inode, so that the next listener on the port does not inherit its result. */
  inode?: number;
};

/** /proc cannot tell whether `::` takes IPv4 too. */
const addressesOf = ({ address }: Socket) =>
  address === '::' ? ['127.0.0.1', '::1'] : [address === '0.0.0.0' ? '127.0.0.1' : address];

/** Catalog paths, on ports that have a listener, at the node's own addresses. */
export function probeTargets(
  node: { listeners: Socket[]; running: Set<Component>; addresses: string[] },
  catalog: Catalog,
): ProbeTarget[] {
  const targets = new Map<string, ProbeTarget>();
  // `::` goes last, and takes only the loopback addresses that no other socket on the port has.
  for (const listener of node.listeners.toSorted((a, b) => Number(a.address === '::') - Number(b.address === '::'))) {
    const { protocol, address, port, inode } = listener;
    // A socket may be bound to an address that is elsewhere for now, such as a virtual IP.
    const own = isWildcard(address) || isLoopback(address) || node.addresses.includes(address);
    if (protocol !== 'tcp' || !own) continue;

    for (const component of catalog.probedOn(port)) {
      if (!mayProbe(listener, component, node.running, catalog)) continue;
      for (const probe of component.probes!.filter((each) => each.port === port)) {
        const keyOf = (to: string) => `${to} ${port} ${probe.path}`;
        const free = addressesOf(listener).filter((to) => !targets.has(keyOf(to)));
        const target = { ...probe, addresses: free, inode };
        for (const to of free) targets.set(keyOf(to), target);
      }
    }
  }
  return [...new Set(targets.values())].slice(0, MAX_TARGETS);
}

/** A request can harm a program that does not expect it: the EFS client's NFS tunnels share add-ons' ports, for one. */
export function mayProbe({ port, owners }: Socket, component: Component, running: Set<Component>, catalog: Catalog) {
  if (runningComponents(owners, catalog).has(component)) return true;
  // AKS has containerd serve its metrics on kube-controller-manager's port.
  if (owners.some((owner) => catalog.identify(owner)?.name === 'containerd')) return false;
  return CORE_COMPONENTS.includes(component.name) && (running.has(component) || inRange(port, KUBERNETES_PORTS));
}
