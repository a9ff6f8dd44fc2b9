import { problemOf } from '@/lib/cluster/problem';
import { queryPath, watchedResources, type Resource } from '@/lib/cluster/resources';
import type { KubeClient } from '@/lib/kube/client';
import { failure, hasStatus } from '@/lib/kube/kube-error';
import { groupBy } from '@/lib/model/group-by';
import { InputError } from '@/lib/model/input-error';
import type { KubeNode } from '@/lib/model/objects';
import { toTime } from '@/lib/model/primitives';
import { SCAN_KIND, type Scan, type ScannedNode } from '@/lib/model/scan';
import { trimDaemonSet } from '@/lib/objects/daemon-set';
import { trimEvent } from '@/lib/objects/event';
import { trimNode } from '@/lib/objects/node';
import { trimPod } from '@/lib/objects/pod';
import { labels, metadataOf, record, records } from '@/lib/objects/raw';
import { trimService } from '@/lib/objects/service';
import { SCAN_LABEL } from './pod';

export type ListedNode = { node: KubeNode; kubeletDown: boolean };
export type NodeResult = Omit<ScannedNode, 'pods' | 'events'>;
/** `warnings`: what could not be listed or deleted. */
export type ScanResult = { scan: Scan; warnings: string[] };

type Page = { metadata: { continue?: string }; items: unknown[] | null };

/** One look at the cluster's objects, each trimmed as it arrives. */
export class ClusterReader {
  readonly warnings = new Set<string>();

  constructor(
    readonly client: KubeClient,
    private readonly signal: AbortSignal,
  ) {}

  /** Undefined if the user may not list them. Throws if the cluster cannot be reached. */
  nodes(labelSelector?: string): Promise<ListedNode[] | undefined> {
    const trim = (raw: unknown) => {
      const ready = records(record(record(raw).status).conditions).find(({ type }) => type === 'Ready');
      return { node: trimNode(raw), kubeletDown: ready?.status === 'Unknown' };
    };
    return this.list('nodes', trim, labelSelector).catch((error) => {
      if (hasStatus(error, 403)) return this.warn('nodes', error);
      if (hasStatus(error, 400)) throw new InputError(`--selector: ${failure(error).message}`);
      throw new InputError(problemOf(failure(error), this.client.server).message);
    });
  }

  pods() {
    return this.optional('pods', (raw) => (SCAN_LABEL in labels(metadataOf(raw).labels) ? undefined : trimPod(raw)));
  }

  /** Lists the rest, and joins it with what the nodes gave. */
  async join(nodes: NodeResult[]): Promise<ScanResult> {
    const scannedAt = toTime(Date.now());
    const [pods, services, events, daemonSets] = await Promise.all([
      this.pods(),
      this.optional('services', trimService),
      this.optional('events', trimEvent),
      this.optional('daemonsets', trimDaemonSet),
    ]);
    this.signal.throwIfAborted();
    const podsOn = groupBy(pods ?? [], ({ node = '' }) => node);
    const eventsOn = groupBy(events ?? [], ({ node = '' }) => node);
    const known = nodes.filter(({ node }) => node);
    const lists = Object.entries({
      Nodes: known.length ? known : undefined,
      Pods: pods,
      Services: services,
      Events: events,
    });
    const scan = {
      ...scanOf(
        nodes.map((node) => ({ ...node, pods: podsOn.get(node.name) ?? [], events: eventsOn.get(node.name) ?? [] })),
      ),
      scannedAt,
      listed: Object.fromEntries(lists.flatMap(([kind, list]) => (list ? [[kind, list.length]] : []))),
      services: services ?? [],
      pendingPods: podsOn.get('') ?? [],
      daemonSets: daemonSets ?? [],
    };
    return { scan, warnings: [...this.warnings] };
  }

  private optional<T>(name: string, trim: (raw: unknown) => T | undefined) {
    return this.list(name, trim).catch((error) => this.warn(name, error));
  }

  private warn(name: string, error: unknown): undefined {
    if (resourceNamed(name).optional) return;
    const cause = hasStatus(error, 403) ? 'RBAC forbids it.' : problemOf(failure(error), this.client.server).message;
    this.warnings.add(`The cluster's ${name} could not be listed, so faults that involve them may be missed. ${cause}`);
  }

  private async list<T>(name: string, trim: (raw: unknown) => T | undefined, labelSelector?: string): Promise<T[]> {
    const kept: T[] = [];
    let token: string | undefined;
    do {
      const path = queryPath(resourceNamed(name), { limit: 500, continue: token, labelSelector });
      const page = await this.client.request<Page>('GET', path, { signal: this.signal });
      kept.push(...(page.items ?? []).flatMap((item) => trim(item) ?? []));
      token = page.metadata.continue;
    } while (token);
    return kept;
  }
}

const resourceNamed = (name: string): Resource => watchedResources('').find((each) => each.name === name)!;

/** Of nodes alone, without a cluster's objects. */
export const scanOf = (nodes: (NodeResult & Partial<ScannedNode>)[]): Scan => ({
  kind: SCAN_KIND,
  version: 1,
  scannedAt: toTime(Date.now()),
  listed: {},
  nodes: nodes.map((node) => ({ pods: [], events: [], ...node })),
  services: [],
  pendingPods: [],
  daemonSets: [],
});
