import { normalizeAddress } from '@/lib/model/address';
import type { Pod } from '@/lib/model/objects';
import { schedulerMessage } from './event-message';
import { longRunningContainers, podPortsOf } from './pod-ports';
import { integer, labels, list, metadataOf, record, records, text, time, type Raw } from './raw';

export { podPortsOf };

function workloadOf(metadata: Raw): Pod['workload'] {
  const owners = records(metadata.ownerReferences);
  const owner = owners.find(({ controller }) => controller === true) ?? owners[0];
  const kind = text(owner?.kind);
  const name = text(owner?.name);
  // A static pod's mirror is owned by its Node, which is no workload.
  if (!kind || !name || kind === 'Node') return undefined;
  const hash = labels(metadata.labels)['pod-template-hash'];
  return kind === 'ReplicaSet' && hash && name.endsWith(`-${hash}`)
    ? { kind: 'Deployment', name: name.slice(0, -hash.length - 1) }
    : { kind, name };
}

function containersOf(spec: Raw, status: Raw): Pod['containers'] {
  const statuses = [status.containerStatuses, status.initContainerStatuses, status.ephemeralContainerStatuses].flatMap(
    records,
  );
  // Init and debug containers count while they run, or their processes would look like orphans.
  const passing = statuses.filter(({ state }) => record(state).running);
  const named = [...longRunningContainers(spec), ...records(status.containerStatuses), ...passing];
  const byName = new Map(statuses.map((entry) => [entry.name, entry]));
  const images = new Map(longRunningContainers(spec).map(({ name, image }) => [name, text(image)]));
  return [...new Set(named.flatMap(({ name }) => text(name) ?? []))].map((name) => {
    const reported = record(byName.get(name));
    const state = record(reported.state);
    return {
      name,
      id: text(reported.containerID)?.replace(/^[\w-]+:\/\//, ''),
      image: images.get(name),
      running: Boolean(state.running),
      ready: reported.ready === true,
      restarts: integer(reported.restartCount) ?? 0,
      reason: text(record(state.waiting ?? state.terminated).reason),
    };
  });
}

function pinnedNode(spec: Raw): string | undefined {
  const required = record(record(record(spec.affinity).nodeAffinity).requiredDuringSchedulingIgnoredDuringExecution);
  // A pod may match any one of the terms, so it is pinned only if all of them name the same node.
  const named = records(required.nodeSelectorTerms).map((term) => {
    const field = records(term.matchFields).find(({ key, operator }) => key === 'metadata.name' && operator === 'In');
    const values = list(field?.values);
    return values.length === 1 ? text(values[0]) : undefined;
  });
  return new Set(named).size === 1 ? named[0] : undefined;
}

function ipsOf({ podIP, podIPs }: Raw): string[] | undefined {
  const ips = new Set([podIP, ...records(podIPs).map(({ ip }) => ip)].flatMap((ip) => text(ip) ?? []));
  return ips.size ? [...ips].map(normalizeAddress) : undefined;
}

function schedulerVerdict(status: Raw): Pick<Pod, 'unschedulable' | 'unschedulableSince'> {
  const condition = records(status.conditions).find(
    ({ type, reason }) => type === 'PodScheduled' && reason === 'Unschedulable',
  );
  const message = text(condition?.message);
  return {
    unschedulable: message && schedulerMessage(message),
    unschedulableSince: time(condition?.lastTransitionTime),
  };
}

/** Undefined for a pod that has finished, or that uses neither the host's network nor a hostPort. */
export function trimPod(raw: unknown): Pod | undefined {
  const metadata = metadataOf(raw);
  const spec = record(record(raw).spec);
  const status = record(record(raw).status);
  const name = text(metadata.name);
  if (!name || status.phase === 'Succeeded' || status.phase === 'Failed') return undefined;
  const hostNetwork = spec.hostNetwork === true;
  const ports = podPortsOf(spec);
  if (!hostNetwork && ports.length === 0) return undefined;

  const annotations = record(metadata.annotations);
  const podLabels = labels(metadata.labels);
  const node = text(spec.nodeName);
  return {
    namespace: text(metadata.namespace) ?? 'default',
    name,
    uid: text(metadata.uid),
    staticUid: text(annotations['kubernetes.io/config.mirror']) ?? text(annotations['kubernetes.io/config.hash']),
    node,
    workload: workloadOf(metadata),
    revision: text(podLabels['controller-revision-hash']) ?? text(podLabels['pod-template-hash']),
    hostNetwork,
    ips: hostNetwork ? undefined : ipsOf(status),
    phase: text(status.phase) ?? 'Unknown',
    terminating: Boolean(metadata.deletionTimestamp),
    ports,
    containers: containersOf(spec, status),
    // Where a pod may run matters only until it has a node.
    nodeSelector: !node && spec.nodeSelector ? labels(spec.nodeSelector) : undefined,
    pinnedTo: node ? undefined : pinnedNode(spec),
    ...(!node && schedulerVerdict(status)),
  };
}
