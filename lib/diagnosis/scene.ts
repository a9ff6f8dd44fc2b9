import type { Catalog } from '@/lib/catalog/catalog';
import type { Component } from '@/lib/catalog/component';
import { isLoopback } from '@/lib/model/address';
import type { Listener, NodeView, Owner } from '@/lib/model/node-view';
import type { Pod, PodPort } from '@/lib/model/objects';
import { DEFAULT_NODE_PORT_RANGE, inRange, samePort, type Port } from '@/lib/model/port';
import { isSeen } from '@/lib/model/sight';
import { addTo } from './grouping';
import { isInPod } from './pod-identity';
import { blocks, type Reach } from './reach';
import { defaultPort } from './rights';
import type { ServicePorts } from './service-ports';

/** A socket in the way of a bind: a listener, or with `state` an outbound connection. */
export type Holder = Listener & { state?: string; remote?: string };

export type Presence = { component: Component; processes: Map<number, Owner>; listeners: Listener[] };
export type DeclaredPort = PodPort & { pod: Pod };

/** One node's view, indexed once so that each question a rule asks takes constant time. */
export class Scene {
  /** The catalog components that are seen to run, by name. */
  readonly running = new Map<string, Presence>();
  /** The sockets are of this moment, so they can be compared with cluster objects and peers. */
  readonly fresh: boolean;
  private readonly listeners = new Map<number, Listener[]>();
  private readonly outbound = new Map<number, Holder[]>();
  private readonly declared = new Map<number, DeclaredPort[]>();
  private readonly spare = new Map<Presence, Listener[]>();
  private readonly undeclared = new Map<Pod, Listener[]>();

  constructor(
    readonly view: NodeView,
    readonly catalog: Catalog,
    readonly services: ServicePorts,
  ) {
    this.fresh = isSeen(view);
    for (const listener of view.listeners) {
      addTo(this.listeners, listener.port, listener);
      for (const owner of listener.owners) {
        const held = this.note(owner)?.listeners;
        if (held && held.at(-1) !== listener) held.push(listener);
      }
    }
    for (const instance of view.instances) this.note(instance);
    for (const socket of view.outbound) addTo(this.outbound, socket.port, socket);
    for (const pod of view.pods) for (const port of pod.ports) addTo(this.declared, port.port, { ...port, pod });
  }

  componentOf(owner: Owner | undefined): Component | undefined {
    return this.catalog.named(owner?.component);
  }

  listenersOn(port: Port): Listener[] {
    return onPort(this.listeners, port);
  }

  declaredOn(port: Port): DeclaredPort[] {
    return onPort(this.declared, port);
  }

  /** Beside a listener, a connection on the same port is one that it accepted, and no holder. */
  holdersOf(port: Port, reach: Reach): Holder[] {
    const listeners = this.listenersOn(port);
    return (listeners.length ? listeners : onPort(this.outbound, port)).filter(({ address }) => blocks(address, reach));
  }

  holds(component: Component, port: Port): boolean {
    return this.listenersOn(port).some(({ owners }) => owners.some((owner) => owner.component === component.name));
  }

  /** Whether a component has a listener that could be this default port, configured to another number. */
  listensElsewhere(component: Component, port: Port): boolean {
    const presence = this.running.get(component.name);
    const listed = defaultPort(component, port);
    if (!presence || !listed) return false;
    // A random loopback port, like kubelet's streaming server, replaces no port that is meant to be reached.
    const isPrivate = ({ address, port }: Listener) => isLoopback(address) && port > DEFAULT_NODE_PORT_RANGE.to;
    return this.spareListeners(presence).some(
      (spare) => spare.protocol === port.protocol && (listed.scope === 'loopback' || !isPrivate(spare)),
    );
  }

  /** A pod's listeners on ports that it does not declare. */
  undeclaredListeners(pod: Pod): Listener[] {
    const known = this.undeclared.get(pod);
    if (known) return known;
    const declared = new Set(pod.ports.map(({ port }) => port));
    const found = this.view.listeners.filter(
      ({ port, owners }) => !declared.has(port) && owners.some((owner) => isInPod(owner, pod)),
    );
    this.undeclared.set(pod, found);
    return found;
  }

  private spareListeners(presence: Presence): Listener[] {
    const isSpare = (listener: Listener) =>
      !presence.component.ports.some((port) => samePort(port, listener)) &&
      !inRange(listener.port, DEFAULT_NODE_PORT_RANGE) &&
      this.services.on(listener).length === 0;
    const spare = this.spare.get(presence) ?? presence.listeners.filter(isSpare);
    this.spare.set(presence, spare);
    return spare;
  }

  private note(owner: Owner): Presence | undefined {
    const component = this.componentOf(owner);
    if (!component) return undefined;
    let presence = this.running.get(component.name);
    if (!presence) this.running.set(component.name, (presence = { component, processes: new Map(), listeners: [] }));
    // A capture tells a process's cgroup in one listing and its parent in another.
    const known = presence.processes.get(owner.pid);
    if (!known) presence.processes.set(owner.pid, owner);
    else if (known.ppid === undefined || known.cgroup === undefined) {
      presence.processes.set(owner.pid, { ...owner, ...known, ppid: known.ppid ?? owner.ppid });
    }
    return presence;
  }
}

const onPort = <T extends Port>(index: Map<number, T[]>, { protocol, port }: Port) =>
  index.get(port)?.filter((entry) => entry.protocol === protocol) ?? [];

/** The process to name for a socket: the oldest of those that share it, and not an init that only activated it. */
export function mainOwner({ owners }: Holder): Owner | undefined {
  const rank = ({ pid }: Owner) => (pid === 1 ? Infinity : pid);
  return owners.reduce<Owner | undefined>(
    (best, owner) => (best && rank(best) <= rank(owner) ? best : owner),
    undefined,
  );
}
