import type { Component } from '@/lib/catalog/component';
import type { BindError } from '@/lib/model/bind-error';
import { qualifiedName } from '@/lib/model/names';
import type { Owner } from '@/lib/model/node-view';
import type { Pod } from '@/lib/model/objects';
import { DEFAULT_NODE_PORT_RANGE, inRange } from '@/lib/model/port';
import { compareText } from './grouping';
import { componentByPodName, componentOfPod, mayBeInPod, resembles, type PodNeed } from './pod-identity';
import { isLinkLocal } from './reach';
import { defaultPort, embeds, KUBE_PROXY, standsInFor } from './rights';
import type { Scene } from './scene';
import { podSubject, workloadName } from '@/lib/model/workload';

/** Whoever needs a port. */
export type Claimant = {
  /** The same from every source of need, and across restarts: it becomes the finding's subject. */
  key: string;
  /** For a title: the same on every node. */
  name: string;
  component?: Component;
  need?: PodNeed;
  /** A program or pod that is known only by the name that an error gives. */
  alias?: string;
  /** The error names nobody, so any component is only the port's usual user. */
  unnamed?: boolean;
  /** The journal shows it as a process of its own. */
  standalone?: boolean;
};

const PROXY_EVENT = /^FailedToStart(\w+Healthcheck|MetricServer)$/;

export const componentClaimant = (component: Component): Claimant => ({
  key: component.name,
  name: component.name,
  component,
});

export function podClaimant(need: PodNeed, scene: Scene, component = componentOfPod(need, scene.catalog)): Claimant {
  if (component) return { ...componentClaimant(component), need };
  return { key: podSubject(need.pod), name: workloadName(need.pod), need };
}

export function describeClaimant({ name, need }: Claimant): string {
  return need ? `pod ${qualifiedName(need.pod)}` : name;
}

/** Who failed to bind: by the error's own words, else a pod that declares the port and lacks it, else the port's usual user. */
export function complainerOf(error: BindError, pod: Pod | undefined, scene: Scene): Claimant {
  const { catalog } = scene;
  const { protocol, port, program } = error;
  if (pod) {
    const container = scene.declaredOn(error).find((declared) => declared.pod === pod)?.container;
    return podClaimant({ protocol, port, pod, container }, scene);
  }
  const fromProxy = error.service !== undefined || PROXY_EVENT.test(error.reason ?? '');
  const component =
    (program ? (catalog.identify({ name: program }) ?? catalog.named(program)) : undefined) ??
    (fromProxy ? catalog.named(KUBE_PROXY) : undefined) ??
    (error.pod && componentByPodName(error.pod.name, error, catalog));
  const alias = program ?? error.pod?.name;

  const need = podsLacking(error, scene).find((candidate) => {
    if (component && componentOfPod(candidate, catalog) === component) return true;
    const names = [alias ?? [], component?.name ?? []].flat();
    const isCalled = (name: string) =>
      resembles(name, candidate.pod.name) || resembles(name, candidate.container ?? '');
    return names.length === 0 || names.some(isCalled);
  });
  if (need) return podClaimant(need, scene, componentOfPod(need, catalog) ?? component);
  if (component) return { ...componentClaimant(component), standalone: error.pid !== undefined };
  if (alias) return { key: alias, name: alias, alias };
  const usual = usualUser(error, scene);
  return { ...(usual ? componentClaimant(usual) : { key: `port ${port}`, name: 'an unnamed program' }), unnamed: true };
}

function podsLacking(error: BindError, scene: Scene): PodNeed[] {
  const owners = scene.listenersOn(error).flatMap((listener) => listener.owners);
  return scene
    .declaredOn(error)
    .filter((need) => need.pod.hostNetwork && !owners.some((owner) => mayBeInPod(owner, need, scene.catalog)))
    .sort((a, b) => compareText(qualifiedName(a.pod), qualifiedName(b.pod)));
}

function usualUser(error: BindError, scene: Scene): Component | undefined {
  const proxy = scene.catalog.named(KUBE_PROXY);
  if (scene.services.on(error).some(({ via }) => via === 'health-check')) return proxy;
  if (proxy && inRange(error.port, DEFAULT_NODE_PORT_RANGE) && scene.holds(proxy, error)) return proxy;
  return scene.catalog.onPort(error).find((component) => {
    const { optional, scope } = defaultPort(component, error)!;
    return !optional && (scope !== 'link-local' || isLinkLocal(error.address));
  });
}

/** Whether a process is, as far as can be told, the claimant itself. */
export function isClaimant(
  owner: Owner,
  { component, need, alias, unnamed, standalone }: Claimant,
  scene: Scene,
): boolean {
  if (need) return mayBeInPod(owner, need, scene.catalog);
  if (!component) return alias !== undefined && resembles(owner.name, alias);
  if (owner.component === component.name) return true;
  const presence = scene.running.get(component.name);
  if (presence) return owner.ppid !== undefined && presence.processes.has(owner.ppid) && !owner.component;
  const holder = scene.componentOf(owner);
  if (unnamed) return standsInFor(holder, component.name);
  // A distribution such as k3s logs under its own name, while hyperkube takes that of the component.
  return embeds(holder, component.name) && !(standalone && holder?.expected);
}
