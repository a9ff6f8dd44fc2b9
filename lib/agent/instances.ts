import type { Catalog } from '@/lib/catalog/catalog';
import type { Component } from '@/lib/catalog/component';
import type { Process } from '@/lib/model/socket-table';
import { sharesNetwork } from './proc/net-namespace';
import { isGone } from './proc/read';
import type { Processes } from './processes';
import type { UnreadParts } from './unread';

/** The processes of catalog components in the host's network namespace. A pod with its own has its own ports. */
export function findInstances(root: string, processes: Processes, catalog: Catalog, unread: UnreadParts): Process[] {
  const onHostNetwork = (pid: number) => {
    try {
      return sharesNetwork(root, pid);
    } catch (error) {
      if (!isGone(error)) unread.note('processes', "a process's network namespace could not be read");
      return false;
    }
  };
  const candidates = [...processes.wanted].filter(onHostNetwork);
  for (const pid of candidates) processes.outdate(pid);
  return candidates
    .flatMap((pid) => processes.describe(pid) ?? [])
    .filter((process) => catalog.identify(process))
    .sort((a, b) => a.pid - b.pid);
}

/** With those that they embed, as k3s does kubelet. */
export function runningComponents(instances: Process[], catalog: Catalog): Set<Component> {
  return new Set(
    instances
      .flatMap((instance) => catalog.identify(instance) ?? [])
      .flatMap((component) => [component, ...(component.embeds ?? []).flatMap((name) => catalog.named(name) ?? [])]),
  );
}
