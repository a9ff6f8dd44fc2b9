import type { Catalog } from '@/lib/catalog/catalog';
import type { Component } from '@/lib/catalog/component';
import { isDown } from '@/lib/ledger/pod-identity';
import type { Evidence, Verdict } from '@/lib/model/finding';
import { qualifiedName } from '@/lib/model/names';
import type { NodeView } from '@/lib/model/node-view';
import type { Pod } from '@/lib/model/objects';
import { mayRunOn, type DaemonSet } from '@/lib/model/placement';
import { workloadName } from '@/lib/model/workload';
import type { Peers } from './peers';

/** A component that a node should run, and what says so. */
export type Expected = {
  component: Component;
  by: 'daemon-set' | 'peers' | 'recent';
  /** Completes "…, though". */
  because: string;
  evidence: Evidence;
  pod?: Pod;
  /** Its pod is being replaced or has yet to start, and nothing has failed. */
  starting: boolean;
};

const isCalled = ({ name, processes }: Component, names: string[]) =>
  names.some((each) => each === name || processes.includes(each));
const namesOf = (pod: Pod) => [workloadName(pod), ...pod.containers.map(({ name }) => name)];

export const daemonSetOf = (component: Component, daemonSets: DaemonSet[]) =>
  daemonSets.filter(({ name, containers }) => isCalled(component, [name, ...containers]));

const isStarting = ({ terminating, phase, containers }: Pod) =>
  terminating ||
  (phase === 'Pending' &&
    containers.every(
      ({ restarts, reason = 'ContainerCreating' }) => !restarts && /^(ContainerCreating|PodInitializing)$/.test(reason),
    ));

/** The components that a DaemonSet puts on a node. Its pod shows that too, where DaemonSets cannot be read. */
export function fromDaemonSets({ node, pods }: NodeView, daemonSets: DaemonSet[], catalog: Catalog) {
  const owned = pods.filter(({ workload, hostNetwork }) => hostNetwork && workload?.kind === 'DaemonSet');
  const found = new Map<Component, { name: string; rollingOut?: boolean }>();
  for (const component of owned.length || daemonSets.length ? catalog.components : []) {
    if (!component.expected) continue;
    const declared = daemonSetOf(component, daemonSets).find(
      ({ placement }) => node && mayRunOn('DaemonSet', placement, node),
    );
    const pod = owned.find((each) => !each.terminating && isCalled(component, namesOf(each)));
    if (declared) found.set(component, { name: qualifiedName(declared), rollingOut: declared.rollingOut });
    else if (pod) found.set(component, { name: `${pod.namespace}/${workloadName(pod)}` });
  }
  return found;
}

const DAEMON_SET = 'DaemonSet';

export const restsOnDaemonSet = ({ evidence }: Verdict) =>
  evidence.some(({ text }) => text.startsWith(`${DAEMON_SET} `));

export function expectedOn(view: NodeView, peers: Peers, daemonSets: DaemonSet[], catalog: Catalog): Expected[] {
  const declared = fromDaemonSets(view, daemonSets, catalog);
  return [...new Set([...peers.expected, ...peers.recent, ...declared.keys()])].flatMap((component): Expected[] => {
    const { name } = component;
    const daemonSet = declared.get(component);
    const pod = view.pods
      .filter((each) => isCalled(component, namesOf(each)))
      .sort((a, b) => Number(a.terminating) - Number(b.terminating) || a.name.localeCompare(b.name))[0];
    const starting = pod ? isStarting(pod) : Boolean(daemonSet?.rollingOut);
    const about = { component, pod, starting };
    const isKnown = peers.expected.includes(component) || peers.recent.includes(component);
    // A running pod's process may have a name that the catalog lacks, so it is expected only if peers have shown it.
    // A pod that is starting counts as down, except in a capture, which cannot show for how long it has been.
    const isPodDown = (!pod || isDown({ pod })) && !(starting && view.sight === 'capture');
    if (daemonSet && (isKnown || isPodDown)) {
      const because = `${DAEMON_SET} ${daemonSet.name} covers this node`;
      return [{ by: 'daemon-set', because, evidence: { type: 'pod', text: because }, ...about }];
    }
    if (peers.daemonSetOnly.includes(component) || !isKnown) return [];
    if (peers.expected.includes(component)) {
      const evidence: Evidence = { type: 'peers', text: `Other nodes of its pool run ${name}` };
      return [{ by: 'peers', because: 'other nodes of its pool run it', evidence, ...about }];
    }
    const evidence: Evidence = { type: 'peers', text: `Most nodes of its pool ran ${name} until recently` };
    return [{ by: 'recent', because: 'most nodes of its pool ran it until recently', evidence, ...about }];
  });
}
