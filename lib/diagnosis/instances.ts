import type { Component } from '@/lib/catalog/component';
import type { Listener, Owner } from '@/lib/model/node-view';
import { groupsOf, type Group } from './grouping';
import { embeds, requiredPorts } from './rights';
import type { Scene } from './scene';

/** The processes that make up one running copy of a component, oldest pid first. */
export type Instance = { processes: Group<Owner>; listeners: Listener[] };

/** The copies of a singleton that are known to be independent. Nothing is returned where there is at most one process. */
export function independentInstances(scene: Scene, component: Component): Instance[] {
  const { processes, listeners } = processesOf(scene, component);
  if (processes.size < 2) return [];
  const byContainer = component.singleton === 'container';
  const kin = new Kinship();

  for (const { pid, ppid, containerId, container, podUid, orphan } of processes.values()) {
    if (ppid !== undefined && processes.has(ppid)) kin.join(pid, ppid);
    if (byContainer && containerId) kin.join(pid, container && !orphan ? `pod ${podUid}` : containerId);
  }
  const holdersOf = ({ owners }: Listener) => owners.flatMap(({ pid }) => processes.get(pid) ?? []);
  for (const listener of listeners) {
    for (const { pid, podUid, containerId } of holdersOf(listener)) {
      // Only a fork shares a socket, and SO_REUSEPORT within a pod's container is one program's doing.
      kin.join(pid, listener);
      if (podUid && containerId) kin.join(pid, `${containerId} ${listener.protocol} ${listener.port}`);
    }
  }

  const counted = [...processes.values()].filter(({ containerId }) => containerId || !byContainer);
  const instances = new Map<unknown, Instance>();
  for (const group of groupsOf(
    counted.sort((a, b) => a.pid - b.pid),
    ({ pid }) => kin.root(pid),
  )) {
    instances.set(kin.root(group[0].pid), { processes: group, listeners: [] });
  }
  for (const listener of listeners) instances.get(kin.root(listener))?.listeners.push(listener);
  return [...instances.values()];
}

function processesOf(scene: Scene, component: Component): { processes: Map<number, Owner>; listeners: Listener[] } {
  const own = scene.running.get(component.name);
  if (own) return own;
  // A process such as hyperkube shows which component it is only by the ports that it holds.
  const processes = new Map<number, Owner>();
  for (const host of scene.running.values()) {
    if (!embeds(host.component, component.name)) continue;
    const owners = requiredPorts(component).flatMap((port) => scene.listenersOn(port).flatMap(({ owners }) => owners));
    for (const { pid } of owners) if (host.processes.has(pid)) processes.set(pid, host.processes.get(pid)!);
    if (processes.size > 1) return { processes, listeners: host.listeners };
  }
  return { processes, listeners: [] };
}

/** Disjoint sets of pids and of the things that tie them together. */
class Kinship {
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
