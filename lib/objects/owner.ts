import type { Catalog } from '@/lib/catalog/catalog';
import type { Component } from '@/lib/catalog/component';
import type { Owner } from '@/lib/model/node-view';
import type { Pod } from '@/lib/model/objects';
import type { Process, Socket } from '@/lib/model/socket-table';
import { parseCgroup, type CgroupFacts } from './cgroup';

/** A pod's sandbox is a container that its status never lists. */
const SANDBOX_PROCESSES = new Set(['pause', 'conmon']);

function podOf({ podUid, containerId }: CgroupFacts, pods: Pod[]): Pod | undefined {
  if (podUid) return pods.find(({ uid, staticUid }) => uid === podUid || staticUid === podUid);
  return containerId ? pods.find(({ containers }) => containers.some(({ id }) => id === containerId)) : undefined;
}

/** Whether a process in a container that its pod's status does not list is left over from an earlier container. */
function isOrphan(owner: Owner, { containers }: Pod, instances: Process[] | undefined): boolean {
  if (SANDBOX_PROCESSES.has(owner.name) || containers.length === 0 || containers.some(({ id }) => !id)) return false;
  if (!instances?.some(({ pid }) => pid === owner.pid) || containers.some(({ running }) => !running)) return true;
  // Every instance of a component is listed. If none runs in a container that the status calls running, the status
  // has yet to learn of a restart, and this process is the new one.
  return instances.some(({ cgroup }) => containers.some(({ id }) => cgroup?.includes(id!)));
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

type NodeProcesses = { pods: Pod[]; instances?: Process[]; byListener?: Map<number, Component> };

/** Joins a process with the catalog and its node's pods. Given an Owner, it recomputes the joined fields. */
export function ownerOf(process: Process, node: NodeProcesses, catalog: Catalog): Owner {
  const { pid, name, ppid, exe, uid, startedAt, cgroup } = process;
  const place = cgroup ? parseCgroup(cgroup) : {};
  const pod = podOf(place, node.pods);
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
  if (pod && place.containerId && !container && isOrphan(owner, pod, node.instances)) owner.orphan = true;
  return owner;
}
