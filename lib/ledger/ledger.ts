import { hasAddress, PROXY_HEALTH_PORT, servesServices } from '@/lib/catalog/behaviour/kube-proxy';
import type { Catalog } from '@/lib/catalog/catalog';
import type { Component } from '@/lib/catalog/component';
import { rightTo } from '@/lib/catalog/default-ports';
import { addTo, groupBy } from '@/lib/model/group-by';
import { qualifiedName } from '@/lib/model/names';
import type { NodeView, Owner } from '@/lib/model/node-view';
import type { Pod } from '@/lib/model/objects';
import { once } from '@/lib/model/once';
import { portKey, samePort, type Port } from '@/lib/model/port';
import { collide, type Outcome } from './collide';
import { likelyPodOf, placeholderOf } from './listener-origin';
import { comparePods } from './pod-identity';
import {
  compareSockets,
  firstAndDistinct,
  heldUse,
  isHeld,
  isListener,
  isPodUse,
  isRuleUse,
  MOST_COMPARED,
  podUses,
  type Held,
  type PodUse,
  type PortUse,
  type RuleUse,
  type WantedByComponent,
  type WantedByError,
} from './port-use';
import { withRules } from './rule-uses';
import { hasMoved, lackingPorts, runningComponents, type Running } from './running';
import { NO_SERVICES } from './service-uses';

/** Every use of a port on one node. Rules, `check`, the matrix and the exports all read this. */
export class Ledger {
  /** Sockets in the order of `compareSockets`, then pods by name, rules, and what is wanted. Services are in `services`. */
  readonly uses: PortUse[];
  readonly running: Map<string, Running>;
  /** The default ports that running components lack. */
  readonly lacking: WantedByComponent[];
  /** By `portKey`. */
  readonly byPort: Map<string, [PortUse, ...PortUse[]]>;
  /** Rules for a range of ports, which `byPort` has only under their first. */
  readonly ranges: RuleUse[];
  private readonly listenersByPod = new Map<string, Held[]>();

  constructor(
    readonly view: NodeView,
    readonly catalog: Catalog,
    readonly services = NO_SERVICES,
  ) {
    const listeners = view.listeners.map(heldUse).sort(compareSockets);
    // Beside a listener, a connection on the same port is one that it accepted.
    const listening = new Set(view.outbound.length ? listeners.map(portKey) : []);
    const connections = view.outbound.filter((socket) => !listening.has(portKey(socket))).map(heldUse);
    const declared = view.pods.toSorted(comparePods).flatMap((pod) => podUses(pod, catalog));
    this.running = runningComponents(listeners, view.instances, catalog);
    this.lacking = [...this.running.values()].flatMap((running) => lackingPorts(running, catalog));
    this.uses = [
      ...listeners,
      ...connections.sort(compareSockets),
      ...(view.bound ?? []).map((socket): Held => ({ ...heldUse(socket), via: 'bound' })).sort(compareSockets),
      ...withRules(declared, view),
      ...this.lacking,
      ...view.bindErrors.map((error): WantedByError => {
        const { protocol, port, address } = error;
        return { how: 'wanted', via: 'bind-error', protocol, port, address, error };
      }),
    ];
    this.ranges = this.uses.filter(isRuleUse).filter(({ rule }) => rule.lastPort);
    this.byPort = groupBy(this.uses, portKey);
    for (const listener of listeners) {
      const others = this.compared(listener);
      if (others.length > 1) {
        listener.placeholderOf = placeholderOf(listener, others, this);
        listener.likelyPod = likelyPodOf(listener, others, catalog);
      }
      for (const { pod } of listener.owners) if (pod) addTo(this.listenersByPod, qualifiedName(pod), listener);
    }
  }

  /** All uses of a port, with those of the Services that take it on this node. */
  on(port: Port): PortUse[] {
    return this.withServicesAndRanges(port, this.byPort.get(portKey(port)) ?? []);
  }

  /** What a use collides with. It need not be in the ledger. */
  collisions(use: PortUse): { other: PortUse; outcome: Outcome }[] {
    return this.compared(use, isPodUse(use) ? use.pod : undefined).flatMap((other) => {
      const outcome = other !== use && collide(use, other, this);
      return outcome ? { other, outcome } : [];
    });
  }

  /** The sockets that make its bind fail. */
  holders(use: PortUse): Held[] {
    return this.collisions(use).flatMap(({ other, outcome }) =>
      outcome === 'bind-fails' && isHeld(other) ? other : [],
    );
  }

  /** On a crowded port this is a sample, which includes the listener of `pod` if it has one. */
  listenersOn(port: Port, pod?: Pod): Held[] {
    return this.compared(port, pod).filter(isListener);
  }

  podsOn(port: Port): PodUse[] {
    return this.compared(port).filter(isPodUse);
  }

  listenersOf(pod: Pod): Held[] {
    return this.listenersByPod.get(qualifiedName(pod)) ?? [];
  }

  componentOf(owner: Owner | undefined): Component | undefined {
    return this.catalog.named(owner?.component);
  }

  /** The pod of a process or of a bind error. An error may leave the namespace out. */
  podOf({ pod }: { pod?: { name: string; namespace?: string } }): Pod | undefined {
    return (
      pod &&
      this.view.pods.find(({ name, namespace }) => name === pod.name && (pod.namespace ?? namespace) === namespace)
    );
  }

  /** The right that a process has to a port by the catalog: one of `RIGHT`. */
  rightOf(owner: Owner | undefined, port: Port): number {
    return rightTo(port, this.componentOf(owner), this.catalog);
  }

  /** Whether a process that matches listens on a port. `pod` is as in `listenersOn`. */
  listens(matches: (owner: Owner) => boolean, port: Port, pod?: Pod): boolean {
    return this.listenersOn(port, pod).some(({ owners }) => owners.some(matches));
  }

  holds({ name }: Component, port: Port): boolean {
    return this.listens(({ component }) => component === name, port);
  }

  /** kube-proxy and what replaces it. A process that the catalog lacks counts if it answers on kube-proxy's health port. */
  isServiceProxy(owner: Owner): boolean {
    if (owner.component) return servesServices(this.componentOf(owner));
    return this.listens(({ pid }) => pid === owner.pid && pid !== 1, PROXY_HEALTH_PORT);
  }

  /** Whether a running component seems to have been given another port in place of this default one. */
  hasMoved({ name }: Component, port: Port): boolean {
    const running = this.running.get(name);
    return running !== undefined && hasMoved(running, port, this.services);
  }

  /** A port's uses by its `portKey`. Of a crowded port's, the first few of each sort and one for each further component. */
  private readonly sampled = once((key: string) => {
    const all = this.byPort.get(key) ?? [];
    if (all.length <= MOST_COMPARED) return all;
    const componentOf = (use: PortUse) => (isHeld(use) ? use.owners[0]?.component : isPodUse(use) && use.component);
    return [...groupBy(all, ({ how }) => how).values()].flatMap((alike) => firstAndDistinct(alike, componentOf));
  });

  private compared(port: Port, pod?: Pod): PortUse[] {
    const uses = this.sampled(portKey(port));
    const own = pod && uses.length > MOST_COMPARED && this.listenersOf(pod).find((held) => samePort(held, port));
    return this.withServicesAndRanges(port, own && !uses.includes(own) ? [...uses, own] : uses);
  }

  private withServicesAndRanges(port: Port, uses: PortUse[]): PortUse[] {
    const isHere = (address: string) =>
      hasAddress(this.view, address) || uses.some((use) => isHeld(use) && use.address === address);
    const services = this.services.on(port).filter(({ via, address }) => via !== 'external-ip' || isHere(address));
    const ranges = this.ranges
      .filter(({ rule }) => rule.protocol === port.protocol && port.port > rule.port && port.port <= rule.lastPort!)
      .map((use) => ({ ...use, port: port.port }));
    return services.length + ranges.length ? [...uses, ...ranges, ...services] : uses;
  }
}
