import { statSync } from 'node:fs';
import { isGone } from '@/lib/agent/read';
import type { Catalog } from '@/lib/catalog/catalog';
import type { Component } from '@/lib/catalog/component';
import type { Process } from '@/lib/model/socket-table';
import type { Collector } from './collector';

export const NEEDS_HOST_PID =
  "not every process is visible: run in the host's PID namespace, with /proc not hiding any";

/** The link ns/net needs privilege, but each namespace's tables have inodes of their own, which anyone may see. */
export const sharesNetwork = (root: string, pid: number) =>
  statSync(`${root}/${pid}/net/tcp`).ino === statSync(`${root}/net/tcp`).ino;

/** The processes of catalog components in the host's network namespace. A pod with its own namespace has its own ports. */
export const instances: Collector<'instances'> =
  ({ root, processes, catalog }) =>
  (scan) => {
    if (processes.hidden) scan.unread.note('processes', NEEDS_HOST_PID);
    const onHostNetwork = (pid: number) => {
      try {
        return sharesNetwork(root, pid);
      } catch (error) {
        if (!isGone(error)) scan.unread.note('processes', "a process's network namespace could not be read");
        return false;
      }
    };
    const candidates = [...processes.wanted].filter(onHostNetwork);
    for (const pid of candidates) processes.invalidate(pid);
    const found = candidates
      .flatMap((pid) => processes.describe(pid) ?? [])
      .filter((process) => catalog.identify(process))
      .sort((a, b) => a.pid - b.pid);
    scan.running = runningComponents(found, catalog);

    // Without a socket, an instance counts from its second scan: an exec probe or a fork bears the same name.
    const owners = new Set(scan.spec.listeners.flatMap((listener) => listener.owners).map(({ pid }) => pid));
    const isNew = (pid: number) => processes.scan > 1 && processes.get(pid)?.firstScan === processes.scan;
    return found.filter(({ pid }) => owners.has(pid) || !isNew(pid));
  };

/** The components of these processes, and those that they embed, as k3s does kubelet. */
export function runningComponents(processes: Process[], catalog: Catalog): Set<Component> {
  return new Set(
    processes
      .flatMap((process) => catalog.identify(process) ?? [])
      .flatMap((component) => [component, ...(component.embeds ?? []).flatMap((name) => catalog.named(name) ?? [])]),
  );
}
