import { isDeepStrictEqual } from 'node:util';
import type { Catalog } from '@/lib/catalog/catalog';
import type { BindError } from '@/lib/model/bind-error';
import type { Change } from '@/lib/model/change';
import { qualifiedName } from '@/lib/model/names';
import type { NodeView } from '@/lib/model/node-view';
import type { KubeNode, NodeEvent, Pod, Service, Table } from '@/lib/model/objects';
import type { DaemonSet } from '@/lib/model/placement';
import { SCALE_UP_REASONS } from '@/lib/objects/event';

/** Objects by key, and by the node that they belong to; those of no node are under `undefined`. */
class NodeIndex<T extends { node?: string }> {
  private readonly byKey = new Map<string, T>();
  private readonly byNode = new Map<string | undefined, Set<string>>();

  /** Returns the nodes that the change concerns. */
  set(key: string, value: T | undefined): (string | undefined)[] {
    const old = this.byKey.get(key);
    if (!replace(this.byKey, key, value)) return [];
    if (old) {
      const keys = this.byNode.get(old.node);
      keys?.delete(key);
      if (keys?.size === 0) this.byNode.delete(old.node);
    }
    if (value) this.byNode.set(value.node, (this.byNode.get(value.node) ?? new Set<string>()).add(key));
    return [old, value].flatMap((object) => (object ? [object.node] : []));
  }

  /** In key order, so that the order of arrival never counts as a change. */
  on(node: string | undefined): T[] {
    return [...(this.byNode.get(node) ?? [])].sort().map((key) => this.byKey.get(key)!);
  }
}

/** Returns whether anything changed: most updates of a Node or Pod are to fields that were trimmed away. */
function replace<T>(map: Map<string, T>, key: string, value: T | undefined): boolean {
  if (isDeepStrictEqual(map.get(key), value)) return false;
  if (value === undefined) map.delete(key);
  else map.set(key, value);
  return true;
}

/** `view` is set once the view made from the table has taken its spec's place, and `catalog` is the one it was made with. */
type KeptTable = Table & { view?: NodeView; catalog?: Catalog };
export type NodeObjects = {
  node?: KubeNode;
  table?: KeptTable;
  pods: Pod[];
  events: NodeEvent[];
  logErrors: BindError[];
};

const inKeyOrder = <T>(map: Map<string, T>) => [...map.keys()].sort().map((key) => map.get(key)!);

const nothingChanged = () => ({ nodes: new Set<string>(), services: false, daemonSets: false, pendingPods: false });

/** A cluster's objects as last seen, and which nodes their changes concern. */
export class ClusterObjects {
  private readonly nodes = new Map<string, KubeNode>();
  /** Deleted Nodes whose tables await garbage collection. Their agents are expected to stop. */
  private readonly departed = new Map<string, KubeNode>();
  private readonly tables = new Map<string, KeptTable>();
  private readonly logs = new Map<string, BindError[]>();
  private readonly services = new Map<string, Service>();
  private readonly daemonSets = new Map<string, DaemonSet>();
  private readonly pods = new NodeIndex<Pod>();
  private readonly events = new NodeIndex<NodeEvent>();
  private changed = nothingChanged();

  apply({ kind, key, value }: Exclude<Change, { kind: 'lease' }>) {
    switch (kind) {
      case 'node': {
        const old = this.nodes.get(key);
        if (value) this.departed.delete(key);
        else if (old && this.tables.has(key)) this.departed.set(key, { ...old, leaving: true });
        if (replace(this.nodes, key, value)) this.markChanged(key);
        return;
      }
      case 'table':
        if (!value) this.departed.delete(key);
        if (replace(this.tables, key, value)) this.markChanged(key);
        return;
      case 'log':
        if (replace(this.logs, key, value)) this.markChanged(key);
        return;
      case 'service':
        if (replace(this.services, key, value)) this.changed.services = true;
        return;
      case 'daemonSet':
        if (replace(this.daemonSets, key, value)) this.changed.daemonSets = true;
        return;
      case 'pod':
        for (const node of this.pods.set(key, value)) {
          if (node) this.markChanged(node);
          else this.changed.pendingPods = true;
        }
        return;
      case 'event':
        for (const node of this.events.set(key, value)) if (node) this.markChanged(node);
    }
  }

  markChanged(node: string) {
    this.changed.nodes.add(node);
  }

  markAllChanged() {
    for (const name of [...this.nodes.keys(), ...this.tables.keys()]) this.markChanged(name);
    this.changed.daemonSets = this.changed.pendingPods = true;
  }

  /** A view holds all that its table did, so keeping it in the table's place halves a fleet's memory. */
  replaceTable(source: KeptTable | undefined, view: NodeView, catalog: Catalog) {
    if (source && 'spec' in source && source === this.tables.get(view.name))
      this.tables.set(view.name, { node: view.name, spec: view, view, catalog });
  }

  /** The nodes that have changed since the last call, with their objects, and all Services or DaemonSets if one has changed. */
  takeChanged() {
    const { nodes, services, daemonSets, pendingPods } = this.changed;
    this.changed = nothingChanged();
    return {
      nodes: new Map(Array.from(nodes, (name) => [name, this.of(name)])),
      services: services ? inKeyOrder(this.services) : undefined,
      daemonSets: daemonSets ? inKeyOrder(this.daemonSets) : undefined,
      pendingPods,
    };
  }

  pendingPods(): Pod[] {
    return this.pods.on(undefined);
  }

  /** As namespace/name, the pods for which an autoscaler has said that it adds a node. */
  podsAwaitingNodes(): Set<string> {
    const events = this.events.on(undefined).filter(({ reason }) => SCALE_UP_REASONS.includes(reason));
    return new Set(events.map(({ object }) => qualifiedName(object)));
  }

  /** A node exists through its Node or its table. Pods and events alone may outlive it. */
  private of(name: string): NodeObjects | undefined {
    const node = this.nodes.get(name) ?? this.departed.get(name);
    const table = this.tables.get(name);
    if (!node && !table) return undefined;
    return {
      node,
      table,
      pods: this.pods.on(name),
      events: this.events.on(name),
      logErrors: this.logs.get(name) ?? [],
    };
  }
}
