import type { Catalog } from '@/lib/catalog/catalog';
import type { Component } from '@/lib/catalog/component';
import { defaultPort, replaces } from '@/lib/catalog/default-ports';
import { onAnyNode, type BindAddress } from '@/lib/ledger/bind-address';
import { wantedBy, type WantedByComponent } from '@/lib/ledger/port-use';
import type { NodeView } from '@/lib/model/node-view';
import { DEFAULT_NODE_PORT_RANGE, type Port, type Protocol } from '@/lib/model/port';
import { isSeen } from '@/lib/model/sight';
import { programsOnPorts } from './shared-ports';

/** What a pool expects of its nodes. It holds no counts, so it stays the same as ordinary nodes come and go. */
export type Peers = {
  /** Changes only when some node's verdicts could appear or vanish. */
  signature: string;
  expected: Component[];
  /** Of a watched cluster: what most nodes run or ran until recently, and what only a DaemonSet can still call for. */
  recent: Component[];
  daemonSetOnly: Component[];
  /** Ports that peers hold with a catalog component. */
  ports: WantedByComponent[];
  /** Pairs of a component and its possible replacement, or of two pod networks, that some peer runs side by side. */
  sideBySide: Set<string>;
  /** Programs that some node runs twice on one port and half its peers once, by the key of `programsOnPorts`. */
  runOnce: Set<string>;
};

export const pairOf = (a: string, b: string) => [a, b].sort().join('\n');

/** One thing that a node shows. */
type Trait =
  | [kind: 'runs' | 'replaces', component: string]
  | [kind: 'pairs', pair: string]
  | [kind: 'holds', component: string, protocol: Protocol, port: number, address: BindAddress];

/** Counts what the nodes of one pool run. Every operation is independent of the pool's size. */
export class PeerTally {
  /** Nodes with a whole listing. A partial one can vouch for what it shows, but not against what it doesn't. */
  private whole = 0;
  private readonly traits = new Map<string, { trait: Trait; whole: number; partial: number }>();
  /** Apart from the traits, since there are many and the summary needs only those that some node runs twice. */
  private readonly nodesRunning = { once: new Map<string, number>(), twice: new Map<string, number>() };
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
    const running = [...this.traits.values()].flatMap(({ trait, whole }) =>
      trait[0] === 'runs' ? [[this.catalog.named(trait[1])!, whole] as const] : [],
    );
    return { size: this.whole, running: new Map(running) };
  }

  private count(view: NodeView, step: number): void {
    if (!isSeen(view)) return;
    const named = view.listeners.some(({ owners }) => owners.length > 0);
    const listing = view.complete.processes || (view.complete.tcp && named) ? 'whole' : 'partial';
    if (listing === 'whole') this.whole += step;
    for (const [key, trait] of traitsOf(view, this.catalog)) {
      const tally = this.traits.get(key) ?? { trait, whole: 0, partial: 0 };
      tally[listing] += step;
      if (tally.whole + tally.partial > 0) this.traits.set(key, tally);
      else this.traits.delete(key);
    }
    for (const { key, copies } of programsOnPorts(view, this.catalog)) {
      const counts = this.nodesRunning[copies.length > 1 ? 'twice' : 'once'];
      const nodes = (counts.get(key) ?? 0) + step;
      if (nodes) counts.set(key, nodes);
      else counts.delete(key);
    }
    this.summary = undefined;
  }

  private summarize(): Peers {
    const peers: Peers = {
      signature: '',
      expected: [],
      recent: [],
      daemonSetOnly: [],
      ports: [],
      sideBySide: new Set(),
      runOnce: new Set(),
    };
    for (const key of [...this.traits.keys()].sort()) {
      const { trait, whole, partial } = this.traits.get(key)!;
      if (trait[0] === 'replaces') continue;
      if (trait[0] === 'pairs') peers.sideBySide.add(trait[1]);
      else {
        const component = this.catalog.named(trait[1])!;
        // The node that lacks it is no peer of its own, hence one less.
        const half = 2 * (whole + partial) >= this.whole + partial - 1;
        const belongs = component.expected === 'every-node' && !this.traits.has(keyOf(['replaces', component.name]));
        if (trait[0] === 'holds') {
          const port = { protocol: trait[2], port: trait[3] };
          if (!half && !(belongs && isRequired(component, port))) continue;
          peers.ports.push(wantedBy(component, 'peers', { ...port, address: trait[4] }));
        } else if (half || belongs) peers.expected.push(component);
        else continue;
      }
      peers.signature += `${key}\n`;
    }
    for (const [key, twice] of this.nodesRunning.twice) {
      if ((this.nodesRunning.once.get(key) ?? 0) >= Math.max(twice - 1, 1)) peers.runOnce.add(key);
    }
    peers.signature += [...peers.runOnce].sort().join('\n');
    return peers;
  }
}

const keyOf = (trait: Trait) => trait.join(' ');

function isRequired(component: Component, port: Port): boolean {
  const listed = defaultPort(component, port);
  return listed !== undefined && !listed.optional;
}

function traitsOf(view: NodeView, catalog: Catalog): Map<string, Trait> {
  const traits = new Map<string, Trait>();
  const show = (...trait: Trait) => traits.set(keyOf(trait), trait);
  const running = new Set(view.instances.map(({ component }) => catalog.named(component)));
  for (const listener of view.listeners) {
    for (const owner of listener.owners) {
      const component = catalog.named(owner.component);
      if (!component) continue;
      running.add(component);
      const configured =
        component.expected && listener.protocol === 'tcp' && listener.port < DEFAULT_NODE_PORT_RANGE.from;
      const usual = component.expected && defaultPort(component, listener);
      if (configured || usual || isRequired(component, listener)) {
        show('holds', component.name, listener.protocol, listener.port, onAnyNode(listener.address));
      }
      for (const { name } of catalog.onPort(listener)) if (replaces(component, name)) show('replaces', name);
    }
  }
  for (const component of running) {
    if (component?.expected) show('runs', component.name);
    for (const other of component?.cni ? running : []) {
      if (other?.cni && other !== component) show('pairs', pairOf(component!.name, other.name));
    }
    for (const name of component?.replaces ?? []) {
      if (!component!.replacesOnlyOnPort) show('replaces', name);
      if (catalog.named(name) && running.has(catalog.named(name))) show('pairs', pairOf(component!.name, name));
    }
  }
  return traits;
}
