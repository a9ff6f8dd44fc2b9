import { isProxyError, KUBE_PROXY } from '@/lib/catalog/behaviour/kube-proxy';
import type { Component } from '@/lib/catalog/component';
import { defaultPort, embeds, standsInFor } from '@/lib/catalog/default-ports';
import { isLinkLocal } from '@/lib/ledger/bind-address';
import type { Ledger } from '@/lib/ledger/ledger';
import { componentByPodName, componentOfPod, mayBeInPod, resembles, type PortOfPod } from '@/lib/ledger/pod-identity';
import type { PodUse } from '@/lib/ledger/port-use';
import type { BindError } from '@/lib/model/bind-error';
import { qualifiedName, UNNAMED_POD } from '@/lib/model/names';
import type { Owner } from '@/lib/model/node-view';
import type { Pod } from '@/lib/model/objects';
import { podSubject, workloadName } from '@/lib/model/workload';

/** Whoever wants a port: a catalog component, a pod, or what a bind error names. */
export type Program = {
  /** The finding's subject. It is the same across restarts, and whether an error, a pod or the catalog shows the need. */
  key: string;
  /** For a title: the same on every node. */
  name: string;
  component?: Component;
  podPort?: PortOfPod;
  /** A program or pod that is known only by the name that an error gives. */
  alias?: string;
  /** A pod that only its error shows, as namespace/name. */
  podName?: string;
  /** The error names nobody, so any component is only the port's usual user. */
  unnamed?: boolean;
  /** The journal shows it as a process of its own. */
  standalone?: boolean;
};

export const componentProgram = (component: Component): Program => ({
  key: component.name,
  name: component.name,
  component,
});

export function podProgram(podPort: PortOfPod, component: Component | undefined): Program {
  if (component) return { ...componentProgram(component), podPort };
  return { key: podSubject(podPort.pod), name: workloadName(podPort.pod), podPort };
}

export const describeProgram = ({ name, podPort, podName }: Program) =>
  podPort || podName ? `pod ${podPort ? qualifiedName(podPort.pod) : podName}` : name;

export const describeFailed = (program: Program) =>
  program.unnamed && program.component ? `a program, probably ${program.name},` : describeProgram(program);

/** The program that an error names, else a pod that declares the port and lacks it, else the port's usual user. */
export function whoFailed(error: BindError, pod: Pod | undefined, ledger: Ledger): Program {
  const { catalog } = ledger;
  const { protocol, port, program } = error;
  if (pod) {
    const container = pod.ports.find((own) => own.port === port && own.protocol === protocol)?.container;
    const podPort = { protocol, port, pod, container };
    return podProgram(podPort, componentOfPod(podPort, catalog));
  }
  const component =
    (program ? (catalog.identify({ name: program }) ?? catalog.named(program)) : undefined) ??
    (isProxyError(error) ? catalog.named(KUBE_PROXY) : undefined) ??
    (error.pod && componentByPodName(error.pod.name, error, catalog));
  if (error.pod?.name === UNNAMED_POD) return { key: `port ${port}`, name: 'a pod' };
  const alias = program ?? error.pod?.name;

  const names = [alias ?? [], component?.name ?? []].flat();
  const mayBeIt = (use: PodUse) =>
    names.length === 0 ||
    (component !== undefined && use.component === component) ||
    names.some((name) => resembles(name, use.pod.name) || resembles(name, use.container));
  const lacksPort = (use: PodUse) => !ledger.listens((owner) => mayBeInPod(owner, use, catalog), use, use.pod);
  const declared = ledger.podsOn(error).find((use) => use.how === 'declared' && mayBeIt(use) && lacksPort(use));
  if (declared) return podProgram(declared, declared.component ?? component);
  if (component)
    return { ...componentProgram(component), standalone: error.pid !== undefined && error.programFrom !== 'wording' };
  if (alias) return { key: alias, name: alias, alias, podName: program ? undefined : qualifiedName(error.pod!) };
  const usual = usualUser(error, ledger);
  return { ...(usual ? componentProgram(usual) : { key: `port ${port}`, name: 'an unnamed program' }), unnamed: true };
}

function usualUser(error: BindError, ledger: Ledger): Component | undefined {
  // The components that do not name themselves in an error are all written in Go, whose wording this is.
  if (!/^listen [^A-Z]+$/.test(error.message)) return undefined;
  if (ledger.services.on(error).some(({ via }) => via === 'health-check')) return ledger.catalog.named(KUBE_PROXY);
  return ledger.catalog.onPort(error).find((component) => {
    const { optional, scope } = defaultPort(component, error)!;
    return !optional && (scope !== 'link-local' || isLinkLocal(error.address));
  });
}

/** Whether a process is, as far as can be told, the program itself. */
export function isProcessOf(owner: Owner, program: Program, ledger: Ledger): boolean {
  const { component, podPort, alias, unnamed, standalone } = program;
  if (podPort) return mayBeInPod(owner, podPort, ledger.catalog);
  if (!component) return alias !== undefined && resembles(owner.name, alias);
  if (owner.component === component.name) return true;
  const running = ledger.running.get(component.name);
  if (running) return owner.ppid !== undefined && running.processes.has(owner.ppid) && !owner.component;
  const holder = ledger.componentOf(owner);
  if (unnamed) return standsInFor(holder, component.name);
  // A distribution such as k3s logs under its own name, while hyperkube takes that of the component.
  return embeds(holder, component.name) && !(standalone && holder?.expected);
}
