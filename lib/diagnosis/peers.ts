import type { Catalog } from '@/lib/catalog/catalog';
import type { Component } from '@/lib/catalog/component';
import { defaultPort, replaces } from '@/lib/catalog/default-ports';
import { onAnyNode } from '@/lib/ledger/bind-address';
import { wantedBy, type WantedByComponent } from '@/lib/ledger/port-use';
import type { NodeView } from '@/lib/model/node-view';
import { DEFAULT_NODE_PORT_RANGE, type Port } from '@/lib/model/port';
import { isSeen } from '@/lib/model/sight';
import { programsOnPorts } from './shared-ports';

/** What a pool expects of its nodes. It holds no counts, so it stays the same as ordinary nodes come and go. */
export type Peers = {
  /** Changes only when some node's verdicts could appear or vanish. */
  signature: string;
  expected: Component[];
  /** Of a watched cluster: what most nodes run, or ran until recently. */
  recent: Component[];
  /** Of a watched cluster: what is expected only on the nodes that a DaemonSet covers. */
  daemonSetOnly: Component[];
  /** Ports that peers hold with a catalog component. */
  ports: WantedByComponent[];
  /** Pairs of a component and its possible replacement, or of two pod networks, that some peer runs side by side. */
  sideBySide: Set<string>;
  /** Programs that some node runs twice on one port and half its peers once, by the key of `programsOnPorts`. */
  runOnce: Set<string>;
};

export const pairOf = (a: string, b: string) => [a, b].sort().join('\n');

/** That a component runs on a node, or with `port` that it holds that port. */
type Trait = { component: Component; port?: WantedByComponent };
type Tally = Trait & { whole: number; partial: number };

function addCount(counts: Map<string, number>, key: string, step: number): void {
  const count = (counts.get(key) ?? 0) + step;
  if (count) counts.set(key, count);
  else counts.delete(key);
}

/** Counts what the nodes of one pool run. Every operation is independent of the pool's size. */
export class PeerTally {
  /** Nodes with a whole listing. A partial one counts for what it shows, but not against what it lacks. */
  private whole = 0;
  private readonly traits = new Map<string, Tally>();
  /** How many nodes replace a component, run a pair side by side, and run a program once or twice on a port. */
  private readonly replaced = new Map<string, number>();
  private readonly pairs = new Map<string, number>();
  private readonly once = new Map<string, number>();
  private readonly twice = new Map<string, number>();
  private summary?: Peers;

  constructor(private readonly catalog: Catalog) {}

  add(view: NodeView): void {
    this.count(view, 1);
  }

  /** Takes the same view that was added. */
  remove(view: NodeView): void {
    this.count(view, -1);
  }

  peers(): Peers {
    return (this.summary ??= this.summarize());
  }

  /** The nodes with a whole listing, and how many of them run each component. */
  counts() {
    const running = [...this.traits.values()].filter(({ port }) => !port);
    return { size: this.whole, running: new Map(running.map(({ component, whole }) => [component, whole])) };
  }

  private count(view: NodeView, step: number): void {
    if (!isSeen(view)) return;
    const named = view.listeners.some(({ owners }) => owners.length > 0);
    const listing = view.complete.processes || (view.complete.tcp && named) ? 'whole' : 'partial';
    if (listing === 'whole') this.whole += step;
    const { traits, replaced, pairs } = traitsOf(view, this.catalog);
    for (const [key, trait] of traits) {
      const tally = this.traits.get(key) ?? { ...trait, whole: 0, partial: 0 };
      tally[listing] += step;
      if (tally.whole + tally.partial > 0) this.traits.set(key, tally);
      else this.traits.delete(key);
    }
    for (const name of replaced) addCount(this.replaced, name, step);
    for (const pair of pairs) addCount(this.pairs, pair, step);
    for (const { key, copies } of programsOnPorts(view, this.catalog))
      addCount(copies.length > 1 ? this.twice : this.once, key, step);
    this.summary = undefined;
  }

  private isExpected({ component, port, whole, partial }: Tally): boolean {
    // Half of a node's peers are enough. The node that lacks it is not one of them, hence one less.
    if (2 * (whole + partial) >= this.whole + partial - 1) return true;
    const belongs = component.expected === 'every-node' && !this.replaced.has(component.name);
    return belongs && (!port || isRequired(component, port));
  }

  private summarize(): Peers {
    const keys = [...this.traits].flatMap(([key, tally]) => (this.isExpected(tally) ? key : [])).sort();
    const traits = keys.map((key) => this.traits.get(key)!);
    const pairs = [...this.pairs.keys()].sort();
    const runOnce = [...this.twice].flatMap(([key, twice]) =>
      (this.once.get(key) ?? 0) >= Math.max(twice - 1, 1) ? key : [],
    );
    return {
      signature: JSON.stringify([keys, pairs, runOnce.sort()]),
      expected: traits.flatMap(({ component, port }) => (port ? [] : component)),
      recent: [],
      daemonSetOnly: [],
      ports: traits.flatMap(({ port }) => port ?? []),
      sideBySide: new Set(pairs),
      runOnce: new Set(runOnce),
    };
  }
}

function isRequired(component: Component, port: Port): boolean {
  const listed = defaultPort(component, port);
  return listed !== undefined && !listed.optional;
}

function traitsOf(view: NodeView, catalog: Catalog) {
  const traits = new Map<string, Trait>();
  const [replaced, pairs] = [new Set<string>(), new Set<string>()];
  const running = new Set(view.instances.flatMap(({ component }) => catalog.named(component) ?? []));
  for (const listener of view.listeners) {
    for (const owner of listener.owners) {
      const component = catalog.named(owner.component);
      if (!component) continue;
      running.add(component);
      const { protocol, port } = listener;
      const configured = protocol === 'tcp' && port < DEFAULT_NODE_PORT_RANGE.from;
      if (component.expected ? configured || defaultPort(component, listener) : isRequired(component, listener)) {
        const use = wantedBy(component, 'peers', { protocol, port, address: onAnyNode(listener.address) });
        traits.set(`${component.name} ${protocol} ${port} ${use.address}`, { component, port: use });
      }
      for (const { name } of catalog.onPort(listener)) if (replaces(component, name)) replaced.add(name);
    }
  }
  for (const component of running) {
    if (component.expected) traits.set(component.name, { component });
    for (const name of component.replacesOnlyOnPort ? [] : (component.replaces ?? [])) replaced.add(name);
    for (const other of running) {
      const areNetworks = component.cni && other.cni && other !== component;
      if (areNetworks || replaces(component, other.name)) pairs.add(pairOf(component.name, other.name));
    }
  }
  return { traits, replaced, pairs };
}
