import type { Capture, Place, RawObject } from '@/lib/capture/capture';
import type { CaptureReport } from '@/lib/model/import';
import type { NodeEvent } from '@/lib/model/objects';
import { bindErrorOf, trimEvent } from '@/lib/objects/event';
import { metadataOf, record, text } from '@/lib/objects/raw';
import { ClusterObjects, KINDS_READ } from './cluster-objects';
import { canonicalNames, hostsOf, placer, type Naming } from './node-names';
import type { NodeFacts } from './node-view';

type File = { capture: Capture; events: { place: Place; event: NodeEvent }[] };

/** Stands for the node of an event row that names none, until the file's node is known. */
const UNNAMED = '?';

function eventsOf({ objects }: Capture): File['events'] {
  return objects.flatMap(({ place, raw }) => {
    if (raw.kind !== 'Event') return [];
    const { kind, name } = record(raw.involvedObject);
    const event = trimEvent(kind === 'Node' && !name ? { ...raw, involvedObject: { kind, name: UNNAMED } } : raw);
    return event ? { place, event } : [];
  });
}

const nodeName = (raw: RawObject) => (raw.kind === 'Node' ? (text(metadataOf(raw).name) ?? []) : []);
const namedIn = ({ node }: NodeEvent) => (node && node !== UNNAMED ? node : []);

function namingOf(files: File[], objects: ClusterObjects, given: string | undefined): Naming {
  const mentioned = new Set([
    ...objects.nodes.keys(),
    ...objects.tables.keys(),
    ...[...objects.pods.values()].flatMap((pod) => pod?.node ?? []),
    ...files.flatMap(({ capture, events }) => [...hostsOf(capture), ...events.flatMap(({ event }) => namedIn(event))]),
  ]);
  const canonical = canonicalNames([...objects.nodes.values()], mentioned);
  return { canonical, known: new Set([...mentioned].map(canonical)), given };
}

/** A table, a description and a dump may each show the same event. */
function addEvent({ name, events }: NodeFacts, event: NodeEvent) {
  const object = event.object.kind === 'Node' ? { ...event.object, name } : event.object;
  const id = [object.kind, object.name, event.reason, event.message].join('/');
  if (event.count >= (events.get(id)?.count ?? 0)) events.set(id, { ...event, id, node: name, object });
}

/** Gives the facts of one file to their nodes, and counts them. */
function distribute(
  { capture, events }: File,
  objects: ClusterObjects,
  naming: Naming,
  factsOf: (name: string) => NodeFacts,
) {
  const read = new Map<string, CaptureReport['read'][number]>();
  const count = (format: string, more: number, node?: string) => {
    const key = `${format} ${node}`;
    read.set(key, { file: capture.file, format, node, count: more + (read.get(key)?.count ?? 0) });
  };
  const subjects = [
    ...capture.objects.flatMap(({ raw }) => nodeName(raw)),
    ...events.flatMap(({ event }) => (bindErrorOf(event) ? namedIn(event) : [])),
  ];
  const { nodeOf, guessed } = placer(capture, subjects, naming);

  for (const listing of capture.listings) {
    const node = nodeOf(listing.place);
    factsOf(node).listings.push(listing);
    count(listing.tool, listing.listeners.length + listing.connections.length, node);
  }
  for (const list of capture.processLists) {
    const node = nodeOf(list.place);
    factsOf(node).processLists.push(list);
    count('ps', list.processes.length, node);
  }
  for (const { place, error } of capture.errors) {
    const pod = objects.whereIs(place.pod);
    if (pod && !pod.hostNetwork) {
      count("bind errors in a pod's own network", 1);
      continue;
    }
    const node = pod?.node ? naming.canonical(pod.node) : nodeOf(place);
    factsOf(node).logErrors.push(error);
    count('bind errors', 1, node);
  }
  for (const { place, event } of events) {
    const named = event.node ?? objects.whereIs(event.object)?.node;
    if (event.reason === 'FailedScheduling') objects.noteUnschedulable(event);
    else addEvent(factsOf(named && named !== UNNAMED ? naming.canonical(named) : nodeOf(place)), event);
  }
  for (const { raw } of capture.objects) count(KINDS_READ.has(raw.kind) ? `${raw.kind}s` : 'other objects', 1);
  if (capture.quietLines) count('other log lines', capture.quietLines);
  if (capture.emptyLists) count('empty lists', capture.emptyLists);
  return { read: [...read.values()], guessed };
}

/** Sorts the facts of all files by node. `guessed` are the nodes that only a file's name stands behind. */
export function gather(captures: Capture[], given: string | undefined) {
  const objects = new ClusterObjects();
  for (const capture of captures) for (const { raw } of capture.objects) objects.add(raw);
  const files = captures.map((capture) => ({ capture, events: eventsOf(capture) }));
  const naming = namingOf(files, objects, given);

  const nodes = new Map<string, NodeFacts>();
  const factsOf = (name: string) =>
    nodes.get(name) ??
    nodes.set(name, { name, listings: [], processLists: [], pods: [], events: new Map(), logErrors: [] }).get(name)!;
  for (const [name, node] of objects.nodes) factsOf(name).node = node;
  for (const [name, table] of objects.tables) factsOf(naming.canonical(name)).table = table;
  const results = files.map((file) => distribute(file, objects, naming, factsOf));

  const pods = [...objects.pods.values()].filter((pod) => pod !== undefined);
  for (const pod of pods) if (pod.node) factsOf(naming.canonical(pod.node)).pods.push(pod);
  return {
    nodes: [...nodes.values()],
    services: [...objects.services.values()].filter((service) => service !== undefined),
    pendingPods: pods.filter(({ node }) => !node),
    read: results.flatMap(({ read }) => read),
    guessed: new Set(results.flatMap(({ guessed }) => guessed ?? [])),
  };
}
