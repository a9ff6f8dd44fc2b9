import { isRuntimeUnit } from '@/lib/catalog/behaviour/host-programs';
import type { Catalog } from '@/lib/catalog/catalog';
import type { Component } from '@/lib/catalog/component';
import { defaultPort, mayBeProcessOf, RIGHT, rightTo } from '@/lib/catalog/default-ports';
import { compareText } from '@/lib/model/compare-text';
import { ownerName, qualifiedName } from '@/lib/model/names';
import type { Owner } from '@/lib/model/node-view';
import type { Pod } from '@/lib/model/objects';
import type { Port } from '@/lib/model/port';
import { workloadName } from '@/lib/model/workload';

/** One container of a pod, or the whole pod where the container is not known. */
type PartOfPod = { pod: Pod; container?: string };
/** A port that a pod wants. */
export type PortOfPod = Port & PartOfPod;

export const comparePods = (a: Pod, b: Pod) => compareText(qualifiedName(a), qualifiedName(b));

const letters = (name: string) => name.toLowerCase().replace(/[^a-z0-9]/g, '');

/** Whether a process name, which may be cut, is a likely one for a pod or container: node_exporter for node-exporter-4kq8z. */
export function resembles(process: string, name: string): boolean {
  const [a, b] = [letters(process), letters(name)];
  return a === b || (a.length > 3 && b.includes(a)) || (b.length > 3 && a.startsWith(b));
}

/** The component that a pod's name begins with, if it uses this port. The port keeps etcd-operator from being etcd. */
export function componentByPodName(name: string, port: Port, catalog: Catalog): Component | undefined {
  return catalog
    .onPort(port)
    .find((component) => [component.name, ...component.processes].some((start) => `${name}-`.startsWith(`${start}-`)));
}

export function componentOfPod(port: PortOfPod, catalog: Catalog): Component | undefined {
  // F5's container is nginx-ingress, in a workload that may have the name of ingress-nginx's process.
  if (catalog.entryNamed(port.container)?.nameOnly) return undefined;
  const called = (name = '') => catalog.named(name) ?? catalog.identify({ name });
  return called(port.container) ?? called(workloadName(port.pod)) ?? componentByPodName(port.pod.name, port, catalog);
}

const containersOf = ({ pod, container }: PartOfPod) =>
  pod.containers.filter(({ name, reason }) => (container ? name === container : reason !== 'Completed'));

export function isDown(part: PartOfPod): boolean {
  const containers = containersOf(part);
  return containers.length ? containers.some(({ running }) => !running) : part.pod.phase === 'Pending';
}

export const isReady = (port: PortOfPod) => !isDown(port) && containersOf(port).every(({ ready }) => ready);

export const isInPod = (owner: Owner, pod: Pod) =>
  owner.pod?.name === pod.name && owner.pod.namespace === pod.namespace;

/** False only where the evidence puts the process outside the pod. A cgroup decides. Without one, this goes by names and the pod's status. */
export function mayBeInPod(owner: Owner, port: PortOfPod, catalog: Catalog): boolean {
  const { pod } = port;
  if (owner.pod) return isInPod(owner, pod) && !(owner.orphan && isDown(port));
  if (owner.unit && !owner.podUid && !owner.containerId && !isRuntimeUnit(owner.unit)) return false;

  const isCalled = (name: string) => resembles(owner.name, name) || resembles(ownerName(owner), name);
  const component = componentOfPod(port, catalog);
  const named =
    (component !== undefined && mayBeProcessOf(owner, component)) ||
    [pod.name, port.container ?? '', ...pod.containers.map(({ name }) => name)].some(isCalled);
  if (owner.podUid) return named && !isDown(port);

  if (isDown(port)) {
    const crashing = containersOf(port).some(({ running, restarts }) => !running && restarts > 0);
    return crashing ? pod.containers.some(({ name, running }) => running && isCalled(name)) : named;
  }
  if (named) return true;
  const holder = catalog.named(owner.component);
  if (holder?.expected === 'every-node') return false;
  // A running container's process can have any name, unless the catalog knows what it should be.
  const listed = defaultPort(component, port);
  return !listed || listed.optional === true || rightTo(port, holder, catalog) > RIGHT.none;
}
