import type { Catalog } from '@/lib/catalog/catalog';
import type { Component } from '@/lib/catalog/component';
import { defaultPort, requiredPorts } from '@/lib/catalog/default-ports';
import { isLoopback } from '@/lib/model/address';
import type { Owner } from '@/lib/model/node-view';
import { DEFAULT_NODE_PORT_RANGE, inRange, samePort, type Port } from '@/lib/model/port';
import { defaultAddress } from './bind-address';
import { wantedBy, type Held, type WantedByComponent } from './port-use';
import type { ServiceUses } from './service-uses';

/** A catalog component that is seen to run on a node. */
export type Running = { component: Component; processes: Map<number, Owner>; listeners: Held[] };

/** By the component's name. */
export function runningComponents(listeners: Held[], instances: Owner[], catalog: Catalog): Map<string, Running> {
  const all = new Map<string, Running>();
  function add(owner: Owner, listener?: Held) {
    const component = catalog.named(owner.component);
    if (!component) return;
    const running: Running = all.get(component.name) ?? { component, processes: new Map(), listeners: [] };
    all.set(component.name, running);
    if (listener && running.listeners.at(-1) !== listener) running.listeners.push(listener);
    // A capture tells a process's cgroup in one listing and its parent in another.
    const known = running.processes.get(owner.pid);
    if (!known) running.processes.set(owner.pid, owner);
    else if (known !== owner && (known.ppid === undefined || known.cgroup === undefined)) {
      running.processes.set(owner.pid, { ...owner, ...known, ppid: known.ppid ?? owner.ppid });
    }
  }
  for (const listener of listeners) for (const owner of listener.socket.owners) add(owner, listener);
  for (const instance of instances) add(instance);
  return all;
}

/** The default ports that it lacks. A process such as k3s runs a component if it holds one of its ports, and then needs the others. */
export function lackingPorts({ component, listeners }: Running, catalog: Catalog): WantedByComponent[] {
  const holds = (port: Port) => listeners.some((listener) => samePort(listener, port));
  const inside = (component.embeds ?? []).flatMap((name) => catalog.named(name) ?? []);
  return [component, ...inside.filter((part) => requiredPorts(part).some(holds))].flatMap((part) =>
    requiredPorts(part)
      .filter((port) => !holds(port))
      .map((port) => ({
        ...wantedBy(component, 'component', { ...port, address: defaultAddress(port) }),
        embedded: part === component ? undefined : part.name,
      })),
  );
}

/** Whether it has a listener that could be this default port, configured to another number. */
export function hasMoved({ component, listeners }: Running, port: Port, services: ServiceUses): boolean {
  const listed = defaultPort(component, port);
  // A random loopback port, like that of kubelet's streaming server, can only stand for a default that is on loopback too.
  const isPrivate = ({ address, port }: Held) => isLoopback(address) && port > DEFAULT_NODE_PORT_RANGE.to;
  const couldBeIt = (listener: Held) =>
    listener.protocol === port.protocol &&
    !defaultPort(component, listener) &&
    !inRange(listener.port, DEFAULT_NODE_PORT_RANGE) &&
    services.on(listener).length === 0 &&
    (listed?.scope === 'loopback' || !isPrivate(listener));
  return listed !== undefined && listeners.some(couldBeIt);
}
