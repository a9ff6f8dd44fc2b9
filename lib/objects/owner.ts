import type { Catalog } from '@/lib/catalog/catalog';
import type { Component } from '@/lib/catalog/component';
import type { Owner } from '@/lib/model/node-view';
import type { Pod } from '@/lib/model/objects';
import type { Process, Socket } from '@/lib/model/socket-table';
import { parseCgroup, type CgroupFacts } from './cgroup';

/** A pod's sandbox is a container that its status never lists. */
const SANDBOX_PROCESSES = new Set(['pause', 'conmon']);

/** Indexed once for a node, since a search for each process would grow with its pods times its processes. */
export function indexNode(pods: Pod[], instances: Process[] = []) {
  const byUid = new Map<string | undefined, Pod>();
  const byContainer = new Map<string | undefined, Pod>();
  // Backwards, so that the first of two pods with one id is kept.
  for (const pod of pods.toReversed()) {
    byUid.set(pod.uid, pod).set(pod.staticUid, pod);
    for (const { id } of pod.containers) byContainer.set(id, pod);
  }
  return {
    podOf: ({ podUid, containerId }: CgroupFacts) =>
      podUid ? byUid.get(podUid) : containerId ? byContainer.get(containerId) : undefined,
    instancePids: new Set(instances.map(({ pid }) => pid)),
    instanceContainers: new Set(instances.map(({ cgroup }) => cgroup && parseCgroup(cgroup).containerId)),
  };
}
type NodeIndex = ReturnType<typeof indexNode>;

/** Whether a process in a container that its pod's status does not list is left over from an earlier container. */
function isOrphan(owner: Owner, { containers }: Pod, node: NodeIndex): boolean {
  if (SANDBOX_PROCESSES.has(owner.name) || containers.length === 0 || containers.some(({ id }) => !id)) return false;
  if (!node.instancePids.has(owner.pid) || containers.some(({ running }) => !running)) return true;
  // Every instance of a component is listed. If none runs in a container that the status calls running, the status
  // has yet to learn of a restart, and this process is the new one.
  return containers.some(({ id }) => node.instanceContainers.has(id));
}

/** By pid, the entries of processes whose name says too little without the port that they listen on. */
export function entriesByListener(listeners: Socket[], catalog: Catalog): Map<number, Component> {
  const entries = new Map<number, Component>();
  for (const socket of listeners) {
    if (!catalog.entriesOn(socket).length) continue;
    for (const { name, pid } of socket.owners) {
      const entry = catalog.entryOfListener(name, socket);
      if (entry) entries.set(pid, entry);
    }
  }
  return entries;
}

type NodeProcesses = NodeIndex & { byListener?: Map<number, Component> };

/** Joins a process with the catalog and its node's pods. Given an Owner, it recomputes the joined fields. */
export function ownerOf(process: Process, node: NodeProcesses, catalog: Catalog): Owner {
  const { pid, name, ppid, exe, uid, startedAt, cgroup } = process;
  const place = cgroup ? parseCgroup(cgroup) : {};
  const pod = node.podOf(place);
  const container = place.containerId ? pod?.containers.find(({ id }) => id === place.containerId) : undefined;
  // One literal gives every owner the same compact layout in memory.
  const owner: Owner = {
    pid,
    name,
    ppid,
    exe,
    uid,
    startedAt,
    cgroup,
    component: (catalog.entryOfProcess(process) ?? node.byListener?.get(pid))?.name,
    unit: place.unit,
    podUid: place.podUid,
    containerId: place.containerId,
    pod: pod && { namespace: pod.namespace, name: pod.name },
    container: container?.name,
    orphan: undefined,
  };
  if (pod && place.containerId && !container && isOrphan(owner, pod, node)) owner.orphan = true;
  return owner;
}
