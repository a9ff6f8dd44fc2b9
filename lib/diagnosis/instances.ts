import type { Component } from '@/lib/catalog/component';
import { embeds, requiredPorts } from '@/lib/catalog/default-ports';
import type { Ledger } from '@/lib/ledger/ledger';
import type { Held } from '@/lib/ledger/port-use';
import { groupsOf, type NonEmpty } from '@/lib/model/group-by';
import type { Owner } from '@/lib/model/node-view';

/** The processes that make up one running copy of a component, oldest pid first. */
export type Instance = { processes: NonEmpty<Owner>; listeners: Held[] };

/** The copies of a singleton that are known to be independent. Nothing is returned where there is at most one process. */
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
  const instances = new Map<unknown, Instance>();
  for (const group of groupsOf(
    counted.sort((a, b) => a.pid - b.pid),
    ({ pid }) => related.root(pid),
  )) {
    instances.set(related.root(group[0].pid), { processes: group, listeners: [] });
  }
  for (const listener of listeners) instances.get(related.root(listener))?.listeners.push(listener);
  return [...instances.values()];
}

function processesOf(ledger: Ledger, component: Component): { processes: Map<number, Owner>; listeners: Held[] } {
  const own = ledger.running.get(component.name);
  if (own) return own;
  // A process such as hyperkube shows which component it is only by the ports that it holds.
  const processes = new Map<number, Owner>();
  for (const host of ledger.running.values()) {
    if (!embeds(host.component, component.name)) continue;
    const owners = requiredPorts(component).flatMap((port) => ledger.listenersOn(port).flatMap(({ owners }) => owners));
    for (const { pid } of owners) if (host.processes.has(pid)) processes.set(pid, host.processes.get(pid)!);
    if (processes.size > 1) return { processes, listeners: host.listeners };
  }
  return { processes, listeners: [] };
}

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
