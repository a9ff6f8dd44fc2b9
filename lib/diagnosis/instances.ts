import type { Component } from '@/lib/catalog/component';
import { defaultPort, embeds, requiredPorts } from '@/lib/catalog/default-ports';
import type { Ledger } from '@/lib/ledger/ledger';
import type { Held } from '@/lib/ledger/port-use';
import { groupBy, groupsOf, type NonEmpty } from '@/lib/model/group-by';
import type { NodeView, Owner } from '@/lib/model/node-view';
import { portKey } from '@/lib/model/port';
import { isPasted } from '@/lib/model/sight';
import { workloadKey } from '@/lib/model/workload';

/** The processes that make up one running copy of a component, oldest pid first. */
export type Instance = { processes: NonEmpty<Owner>; listeners: Held[] };

/** The copies of a singleton that are known to be independent. Empty where it has at most one process. */
export function independentInstances(ledger: Ledger, component: Component): Instance[] {
  const { processes, listeners } = processesOf(ledger, component);
  if (processes.size < 2) return [];
  const byContainer = component.singleton === 'container';
  const related = new DisjointSets();

  for (const { pid, ppid, containerId, container, podUid, orphan } of processes.values()) {
    if (ppid !== undefined && processes.has(ppid)) related.join(pid, ppid);
    if (byContainer && containerId) related.join(pid, container && !orphan ? `pod ${podUid}` : containerId);
  }
  const holdersOf = ({ socket }: Held) => socket.owners.flatMap(({ pid }) => processes.get(pid) ?? []);
  for (const listener of listeners) {
    for (const { pid, podUid, containerId } of holdersOf(listener)) {
      // Only a fork shares a socket, and SO_REUSEPORT within a pod's container is one program's doing.
      related.join(pid, listener);
      if (podUid && containerId) related.join(pid, `${containerId} ${listener.protocol} ${listener.port}`);
    }
  }

  const counted = [...processes.values()].filter(({ containerId }) => containerId || !byContainer);
  const rootOf = ({ pid }: Owner) => related.root(pid);
  const listenersByRoot = groupBy(listeners, (listener) => related.root(listener));
  counted.sort((a, b) => a.pid - b.pid);
  return groupsOf(counted, rootOf).map((group) => ({
    processes: group,
    listeners: listenersByRoot.get(rootOf(group[0])) ?? [],
  }));
}

function processesOf(ledger: Ledger, component: Component): { processes: Map<number, Owner>; listeners: Held[] } {
  const own = ledger.running.get(component.name);
  // Pasted ps output also lists the daemons of clusters that run in containers, such as kind's.
  if (own && (!component.expected || (isPasted(ledger.view) && !own.listeners.length))) return own;
  // A process such as k3s or hyperkube shows which component it runs only by the ports that it holds.
  const processes = new Map(own?.processes);
  const listeners = new Set(own?.listeners);
  for (const host of ledger.running.values()) {
    if (!embeds(host.component, component.name)) continue;
    for (const listener of requiredPorts(component).flatMap((port) => ledger.listenersOn(port))) {
      for (const { pid } of listener.owners.filter(({ pid }) => host.processes.has(pid))) {
        processes.set(pid, host.processes.get(pid)!);
        listeners.add(listener);
      }
    }
  }
  return { processes, listeners: [...listeners] };
}

/** Whether several copies of a singleton were meant to run side by side. */
export function areDeliberate(instances: Instance[], component: Component, ledger: Ledger): boolean {
  const holdings = instances.map(({ listeners }) => new Set(listeners.map(portKey)));
  const holdersByPort = groupBy(
    holdings.flatMap((keys) => [...keys]),
    (key) => key,
  );
  const isUnshared = (key: string) => holdersByPort.get(key)!.length === 1;
  if (component.mayRunTwice) {
    const owners = instances.map(({ processes }) => processes[0]);
    if (owners.some(({ orphan, podUid, pod }) => orphan || (ledger.view.sight === 'live' && podUid && !pod)))
      return false;
    const workloads = new Set(owners.flatMap((owner) => ledger.podOf(owner) ?? []).map(workloadKey));
    if (workloads.size === instances.length) return true;
    // Only a whole listing with owners shows that a copy has no port of its own.
    return !ledger.view.complete.tcp || !holdersByPort.size || holdings.every((keys) => [...keys].some(isUnshared));
  }
  // A second scheduler on ports of its own is deliberate. Two copies of a node's own daemon fight whatever their ports.
  if (component.expected || holdings.some((keys) => !keys.size)) return false;
  const onDefaults = instances.filter(({ listeners }) =>
    listeners.some((listener) => defaultPort(component, listener)),
  );
  return onDefaults.length <= 1 && [...holdersByPort.keys()].every(isUnshared);
}

/** Whether any of these processes is in a pod that is being deleted, so that the fault may be a rollout's. */
export const areBeingReplaced = (owners: Owner[], { pods }: NodeView) =>
  pods.some(({ name, terminating }) => terminating && owners.some(({ pod }) => pod?.name === name));

/** Union-find over pids, and the sockets and containers that tie them together. */
class DisjointSets {
  private readonly parents = new Map<unknown, unknown>();

  root(member: unknown): unknown {
    let root = member;
    while (this.parents.has(root)) root = this.parents.get(root);
    for (let step = member; step !== root;) {
      const next = this.parents.get(step);
      this.parents.set(step, root);
      step = next;
    }
    return root;
  }

  join(a: unknown, b: unknown): void {
    const [rootA, rootB] = [this.root(a), this.root(b)];
    if (rootA !== rootB) this.parents.set(rootA, rootB);
  }
}
