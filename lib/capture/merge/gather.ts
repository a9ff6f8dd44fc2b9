import type { Capture } from '@/lib/capture/capture';
import { assignToNodes, nodeNamedIn } from './assign';
import { ClusterObjects } from './cluster-objects';
import { canonicalNames, hostsOf, type Naming } from './node-names';
import { emptyFacts, type NodeFacts } from './node-view';
import { eventOf } from './object-errors';
import { assignScans } from './scans';
import type { SetAside } from './set-aside';

function namingOf(captures: Capture[], objects: ClusterObjects, given: string | undefined): Naming {
  const events = captures.flatMap((capture) => capture.objects.flatMap((object) => eventOf(object) ?? []));
  const mentioned = new Set([
    ...objects.nodes.keys(),
    ...objects.tables.keys(),
    ...captures.flatMap(({ scans }) => scans.flatMap(({ nodes }) => nodes.map(({ name }) => name))),
    ...[...objects.pods.values()].flatMap((pod) => pod?.node ?? []),
    ...captures.flatMap(hostsOf),
    ...events.flatMap((event) => nodeNamedIn(event) ?? []),
  ]);
  const canonical = canonicalNames([...objects.nodes.values()], mentioned);
  return { canonical, known: new Set([...mentioned].map(canonical)), given };
}

/** Sorts the facts of all files by node. `guessed` are the nodes whose name is only a file's. */
export function gather(captures: Capture[], given: string | undefined, setAside: SetAside) {
  const objects = new ClusterObjects(captures.flatMap((capture) => capture.objects));
  for (const scan of captures.flatMap(({ scans }) => scans)) objects.addScan(scan);
  const naming = namingOf(captures, objects, given);

  const nodes = new Map<string, NodeFacts>();
  const factsOf = (name: string) => nodes.get(name) ?? nodes.set(name, emptyFacts(name)).get(name)!;
  for (const [name, node] of objects.nodes) factsOf(name).node = node;
  for (const [name, table] of objects.tables) factsOf(naming.canonical(name)).table = table;
  const scanned = captures.flatMap((capture) => assignScans(capture, (name) => factsOf(naming.canonical(name))));
  const results = captures.map((capture) => assignToNodes(capture, { objects, naming, setAside, factsOf }));

  const pods = [...objects.pods.values()].filter((pod) => pod !== undefined);
  for (const pod of pods) if (pod.node) factsOf(naming.canonical(pod.node)).pods.push(pod);
  for (const pod of objects.tablePods) nodes.get(naming.canonical(pod.node ?? ''))?.tablePods.push(pod);
  // A node of which no pod is listed may go by another name there.
  for (const facts of nodes.values())
    facts.allPods ||= objects.allPods && (facts.node !== undefined || facts.pods.length + facts.tablePods.length > 0);
  return {
    nodes: [...nodes.values()],
    services: [...objects.services.values()].filter((service) => service !== undefined),
    pendingPods: pods.filter(({ node }) => !node),
    read: [...scanned, ...results.flatMap(({ read }) => read)],
    guessed: new Set(results.flatMap(({ guessed }) => guessed ?? [])),
  };
}
