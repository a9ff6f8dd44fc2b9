import type { CapturedObject, RawObject } from '@/lib/capture/capture';
import { normalizeAddress } from '@/lib/model/address';
import { qualifiedName, UNNAMED_POD } from '@/lib/model/names';
import type { KubeNode, NodeEvent, Pod, Service, Table } from '@/lib/model/objects';
import type { Scan } from '@/lib/model/scan';
import { trimNode } from '@/lib/objects/node';
import { trimPod } from '@/lib/objects/pod';
import { metadataOf, record, text } from '@/lib/objects/raw';
import { trimService } from '@/lib/objects/service';
import { trimTable } from '@/lib/objects/table';
import { hostNetworkOf } from './pod-network';

/** `hostNetwork` is undefined where only a table shows the pod, and its address settles nothing. */
type PodLocation = { namespace?: string; node?: string; hostNetwork?: boolean };

const KINDS = new Set(['Node', 'Pod', 'Service', 'Event', 'SocketTable']);

/** Longhorn and OpenShift have a kind called Node too, and Knative a Service. */
export const isKindRead = ({ kind, apiVersion }: RawObject) =>
  KINDS.has(kind) && (kind === 'Event' || kind === 'SocketTable' || !text(apiVersion)?.includes('/'));

/** The objects of all files, trimmed. One that comes again replaces its earlier copy, unless it is only a table's row. */
export class ClusterObjects {
  readonly nodes = new Map<string, KubeNode>();
  readonly tables = new Map<string, Table>();
  readonly pods = new Map<string, Pod | undefined>();
  readonly services = new Map<string, Service | undefined>();
  /** Those with a network of their own that only a table shows, so that their hostPorts are unknown. */
  readonly tablePods: Pod[] = [];
  /** Whether the input seems to list every pod: by its command, or by having kube-system's beside others. */
  readonly allPods: boolean;
  /** Of every pod, kept or not, by its name with and without its namespace. */
  private readonly locations = new Map<string, PodLocation>();

  constructor(objects: CapturedObject[]) {
    const read = objects.filter(({ raw }) => isKindRead(raw));
    const listed = read.filter(({ raw }) => raw.kind === 'Pod');
    const namespaces = new Set(
      listed.flatMap(({ raw, listsAll }) => (listsAll === undefined ? metadataOf(raw).namespace : [])),
    );
    this.allPods = listed.some(({ listsAll }) => listsAll) || (namespaces.has('kube-system') && namespaces.size > 1);
    const idOf = (raw: RawObject) => `${raw.kind} ${text(metadataOf(raw).name)}`;
    const full = read.filter(({ fromTable }) => !fromTable).map(({ raw }) => raw);
    const known = new Set(
      full.flatMap((raw) => [`${idOf(raw)} undefined`, `${idOf(raw)} ${text(metadataOf(raw).namespace)}`]),
    );
    const rows = read
      .filter(({ fromTable, raw }) => fromTable && !known.has(`${idOf(raw)} ${text(metadataOf(raw).namespace)}`))
      .map(({ raw }) => raw);
    for (const raw of [...rows.filter(({ kind }) => kind !== 'Pod'), ...full])
      this.add(raw, record(raw.spec).hostNetwork === true);
    for (const raw of full) if (raw.reason === 'Scheduled') this.noteScheduled(text(raw.message ?? raw.note) ?? '');

    // A table that is pasted twice must not look like two pods with one address.
    const pods = [
      ...new Map(
        rows.filter(({ kind }) => kind === 'Pod').map((raw) => [idOf(raw) + text(record(raw.spec).nodeName), raw]),
      ).values(),
    ];
    const placed = pods.map(({ spec, status }) => ({
      node: text(record(spec).nodeName),
      // A finished pod's address may have been given to another.
      ip: record(status).phase === 'Succeeded' ? undefined : text(record(status).podIP),
    }));
    for (const [index, hostNetwork] of hostNetworkOf(placed, this.nodes).entries()) {
      const raw = pods[index]!;
      this.add({ ...raw, spec: { ...record(raw.spec), hostNetwork } }, hostNetwork);
      const { node, ip } = placed[index]!;
      const pod = !hostNetwork && ip && trimPod({ ...raw, spec: { nodeName: node, hostNetwork: true } });
      if (pod) this.tablePods.push({ ...pod, hostNetwork: false, ips: [normalizeAddress(ip)] });
    }
  }

  /** A scan's objects are trimmed already. */
  addScan({ nodes, services, pendingPods }: Scan) {
    for (const { node } of nodes) if (node) this.nodes.set(node.name, node);
    for (const service of services) this.services.set(qualifiedName(service), service);
    for (const pod of [...nodes.flatMap(({ pods }) => pods), ...pendingPods]) {
      this.pods.set(qualifiedName(pod), pod);
      this.locations.set(qualifiedName(pod), pod).set(pod.name, pod);
    }
  }

  locationOf(pod: { namespace?: string; name: string } | undefined): PodLocation | undefined {
    if (!pod) return undefined;
    const byName = this.locations.get(pod.name);
    return this.locations.get(qualifiedName(pod)) ?? (byName?.namespace ? undefined : byName);
  }

  declares({ namespace = 'default', name }: { namespace?: string; name: string }, port: number): boolean {
    return this.pods.get(qualifiedName({ namespace, name }))?.ports.some((own) => own.port === port) ?? false;
  }

  /** Marks a pod as unschedulable from the scheduler's event, and adds the pod if the input lacks it. */
  noteUnschedulable({ object, message }: NodeEvent) {
    const location = this.locationOf(object);
    const { name, namespace = location?.namespace ?? (name === UNNAMED_POD ? '' : 'default') } = object;
    const key = qualifiedName({ namespace, name });
    const pod = this.pods.get(key);
    if (pod && !pod.node) pod.unschedulable ??= message;
    if (pod || location?.node || location?.hostNetwork === false) return;
    const unknown = { hostNetwork: false, terminating: false, ports: [], containers: [] };
    this.pods.set(key, { ...unknown, namespace, name, phase: 'Pending', unschedulable: message });
  }

  private noteScheduled(message: string) {
    const [, namespace, name, node] = /^Successfully assigned (?:(\S+)\/)?(\S+) to (\S+)/.exec(message) ?? [];
    if (!name || this.locationOf({ namespace, name })) return;
    const location = { namespace, node };
    this.locations.set(qualifiedName({ namespace, name }), location).set(name, location);
  }

  private add(raw: RawObject, hostNetwork: boolean | undefined) {
    const name = text(metadataOf(raw).name);
    if (!name) return;
    const namespace = text(metadataOf(raw).namespace);
    const key = qualifiedName({ namespace: namespace ?? 'default', name });
    if (raw.kind === 'Node') this.nodes.set(name, trimNode(raw));
    if (raw.kind === 'SocketTable') this.tables.set(name, trimTable(raw));
    if (raw.kind === 'Service') this.services.set(key, trimService(raw));
    if (raw.kind === 'Pod') {
      const location = { namespace, node: text(record(raw.spec).nodeName), hostNetwork };
      this.pods.set(key, trimPod(raw));
      this.locations.set(key, location).set(name, location);
    }
  }
}
