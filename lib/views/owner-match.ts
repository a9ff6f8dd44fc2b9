import { qualifiedName } from '@/lib/model/names';
import type { Listener, NodeView, Owner } from '@/lib/model/node-view';
import { portKey } from '@/lib/model/port';

const namesOf = (owner: Owner) => [owner.name, owner.component, owner.unit, owner.pod && qualifiedName(owner.pod)];

function findPorts(view: NodeView, part: string): Set<string> | undefined {
  const named = (name: string | undefined) => name?.toLowerCase().includes(part);
  const matches = (owner: Owner) => String(owner.pid) === part || namesOf(owner).some(named);
  const all: Listener[] = [...view.listeners, ...view.outbound, ...(view.bound ?? [])];
  const matching = new Set([...new Set(all.flatMap(({ owners }) => owners))].filter(matches));
  const sockets = all.filter(({ kernel, device, owners }) =>
    kernel ? named('kernel') || named(device) : owners.some((owner) => matching.has(owner)),
  );
  const pods = view.pods.filter((pod) => named(qualifiedName(pod)));
  if (sockets.length === 0 && pods.length === 0 && !view.instances.some(matches)) return undefined;
  return new Set([...sockets, ...pods.flatMap((pod) => pod.ports)].map(portKey));
}

/** Cached for each node: a screen polls with the same filter every second, and few nodes change in between. */
const cache = new WeakMap<NodeView, { part: string; ports: Set<string> | undefined }>();

/** The keys of the ports that an owner holds or declares on a node. Undefined where the owner is not there at all. */
export function portsOfOwner(view: NodeView, part: string): Set<string> | undefined {
  if (cache.get(view)?.part !== part) cache.set(view, { part, ports: findPorts(view, part) });
  return cache.get(view)!.ports;
}
