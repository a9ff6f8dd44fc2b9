import type { Capture } from '@/lib/capture/capture';
import { HOST_PORT_REASON } from '@/lib/model/bind-error';
import type { CaptureReport } from '@/lib/model/import';
import type { NodeEvent } from '@/lib/model/objects';
import { bindErrorOf } from '@/lib/objects/event';
import { metadataOf, text } from '@/lib/objects/raw';
import { isKindRead, type ClusterObjects } from './cluster-objects';
import { nodeResolver, type Naming } from './node-names';
import type { NodeFacts } from './node-view';
import { errorsIn, eventOf, UNNAMED_NODE } from './object-errors';
import type { SetAside } from './set-aside';

type Cluster = { objects: ClusterObjects; naming: Naming; setAside: SetAside; factsOf(name: string): NodeFacts };

const OWN_NETWORK = "the pod has a network of its own, so the port is not one of the node's";
const UNKNOWN_NETWORK = "it is a pod's event, and the input does not show that the pod uses the node's network";

export const nodeNamedIn = ({ node }: NodeEvent) => (node && node !== UNNAMED_NODE ? node : undefined);

/** A table, a description and a dump may each show the same event. */
function addEvent({ name, events }: NodeFacts, event: NodeEvent) {
  const object = event.object.kind === 'Node' ? { ...event.object, name } : event.object;
  const id = [object.kind, object.name, event.reason, event.message].join('/');
  if (event.count >= (events.get(id)?.count ?? 0)) events.set(id, { ...event, id, node: name, object });
}

/** Assigns the facts of one file to their nodes, and counts them. */
export function assignToNodes(capture: Capture, { objects, naming, setAside, factsOf }: Cluster) {
  const { file } = capture;
  const read = new Map<string, CaptureReport['read'][number]>();
  const count = (format: string, more: number, node?: string) => {
    const key = `${format} ${node}`;
    read.set(key, { file, format, node, count: more + (read.get(key)?.count ?? 0) });
  };
  const events = capture.objects.flatMap((object) => {
    const event = eventOf(object);
    return event ? { ...object, event, error: bindErrorOf(event) } : [];
  });
  const errors = [...capture.errors.filter(({ joined }) => !joined), ...capture.objects.flatMap(errorsIn)];
  const subjects = [
    ...capture.objects.map(({ raw }) => raw.kind === 'Node' && isKindRead(raw) && text(metadataOf(raw).name)),
    ...events.map(({ event, error }) => error && (nodeNamedIn(event) ?? objects.locationOf(error.pod)?.node)),
    ...errors.map(({ error }) => objects.locationOf(error.pod)?.node),
  ].flatMap((name) => name || []);
  const { nodeOf, guessed } = nodeResolver(capture, subjects, naming);

  for (const listing of capture.listings) {
    const node = nodeOf(listing.origin);
    factsOf(node).listings.push(listing);
    count(listing.tool, listing.listeners.length + listing.connections.length, node);
  }
  for (const list of capture.processLists) {
    const node = nodeOf(list.origin);
    factsOf(node).processLists.push(list);
    count('ps', list.processes.length, node);
  }
  for (const { origin, values } of capture.sysctls) {
    Object.assign(factsOf(nodeOf(origin)).sysctls, values);
    count('sysctl', 1, nodeOf(origin));
  }
  for (const listing of capture.ruleListings) {
    factsOf(nodeOf(listing.origin)).ruleListings.push(listing);
    count(listing.tool, listing.chains.flatMap(({ rules }) => rules).length, nodeOf(listing.origin));
  }
  for (const { origin, tunnels } of capture.links) {
    (factsOf(nodeOf(origin)).tunnels ??= []).push(...tunnels);
    count('tunnel devices', tunnels.length, nodeOf(origin));
  }
  for (const captured of errors) {
    const { origin, line, error } = captured;
    const pod = objects.locationOf(error.pod);
    const inOwnNetwork = pod?.hostNetwork === false && error.reason !== HOST_PORT_REASON;
    const node = pod?.node ? naming.canonical(pod.node) : nodeOf(origin);
    if (inOwnNetwork) count("bind errors in a pod's own network", 1);
    else count('bind errors', 1, node);
    // `worker-1: message` is a parallel shell's prefix, and not a program's.
    if (error.programFrom === 'line' && naming.canonical(error.program!) === node)
      error.program = error.programFrom = undefined;
    const reason = inOwnNetwork ? OWN_NETWORK : error.setAside;
    if (reason)
      setAside.add({ file, line, error, count: captured.count }, reason, inOwnNetwork && !pod.node ? undefined : node);
    else factsOf(node).errors.push(Object.assign(captured, { file }));
  }
  for (const { origin, line, event, error } of events) {
    const pod = objects.locationOf(event.object);
    const node = naming.canonical(nodeNamedIn(event) ?? pod?.node ?? nodeOf(origin));
    if (event.reason === 'FailedScheduling') objects.noteUnschedulable(event);
    else addEvent(factsOf(node), event);
    if (
      error?.pod &&
      error.reason !== HOST_PORT_REASON &&
      !pod?.hostNetwork &&
      !objects.declares(error.pod, error.port)
    )
      setAside.add({ file, line, error }, pod?.hostNetwork === false ? OWN_NETWORK : UNKNOWN_NETWORK, node);
  }
  for (const { raw } of capture.objects) count(isKindRead(raw) ? `${raw.kind}s` : 'other objects', 1);
  if (capture.otherLogLines) count('other log lines', capture.otherLogLines);
  if (capture.emptyLists) count('empty lists', capture.emptyLists);
  return { read: [...read.values()], guessed };
}
