import type { RawObject } from '@/lib/capture/capture';
import { qualifiedName } from '@/lib/model/names';
import type { KubeNode, NodeEvent, Pod, Service, Table } from '@/lib/model/objects';
import { trimNode } from '@/lib/objects/node';
import { trimPod } from '@/lib/objects/pod';
import { metadataOf, record, text } from '@/lib/objects/raw';
import { trimService } from '@/lib/objects/service';
import { trimTable } from '@/lib/objects/table';

type Whereabouts = { node?: string; hostNetwork: boolean };

export const KINDS_READ = new Set(['Node', 'Pod', 'Service', 'Event', 'SocketTable']);

/** The objects of all files, trimmed. One that comes again replaces its earlier copy. */
export class ClusterObjects {
  readonly nodes = new Map<string, KubeNode>();
  readonly tables = new Map<string, Table>();
  readonly pods = new Map<string, Pod | undefined>();
  readonly services = new Map<string, Service | undefined>();
  /** Of every pod, kept or not, by its name with and without its namespace. */
  private readonly whereabouts = new Map<string, Whereabouts>();

  add(raw: RawObject) {
    const name = text(metadataOf(raw).name);
    if (!name) return;
    const key = qualifiedName({ namespace: text(metadataOf(raw).namespace) ?? 'default', name });
    if (raw.kind === 'Node') this.nodes.set(name, trimNode(raw));
    if (raw.kind === 'SocketTable') this.tables.set(name, trimTable(raw));
    if (raw.kind === 'Service') this.services.set(key, trimService(raw));
    if (raw.kind === 'Pod') {
      const place = { node: text(record(raw.spec).nodeName), hostNetwork: record(raw.spec).hostNetwork === true };
      this.pods.set(key, trimPod(raw));
      this.whereabouts.set(key, place).set(name, place);
    }
  }

  whereIs(pod: { namespace?: string; name: string } | undefined): Whereabouts | undefined {
    return pod && this.whereabouts.get(qualifiedName(pod));
  }

  /** Takes the scheduler's word for a pod that the input lacks, or shows without its conditions. */
  noteUnschedulable({ object, message }: NodeEvent) {
    const { name, namespace = 'default' } = object;
    const key = qualifiedName({ namespace, name });
    const pod = this.pods.get(key);
    if (pod && !pod.node) pod.unschedulable ??= message;
    if (pod || this.whereIs(object)) return;
    const unknown = { hostNetwork: false, terminating: false, ports: [], containers: [] };
    this.pods.set(key, { ...unknown, namespace, name, phase: 'Pending', unschedulable: message });
  }
}
