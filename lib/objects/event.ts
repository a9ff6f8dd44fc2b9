import { HOST_PORT_REASON, type BindError } from '@/lib/model/bind-error';
import { EVENT_SOURCE } from '@/lib/model/kubernetes-names';
import { qualifiedName } from '@/lib/model/names';
import type { NodeEvent } from '@/lib/model/objects';
import { parseBindError } from './bind-error';
import { bindErrorMessage, nodeEventMessage, schedulerMessage } from './event-message';
import { integer, metadataOf, record, text, time } from './raw';

const NODE_REASONS = new Set([
  'FailedToStartNodeHealthcheck',
  'FailedToStartProxierHealthcheck',
  'FailedToStartMetricServer',
  'Starting',
  'Rebooted',
  'Shutdown',
  'RegisteredNode',
  'RemovingNode',
  'DeletingNode',
  'NodeReady',
  'NodeNotReady',
  'NodeSchedulable',
  'NodeNotSchedulable',
  'KubeletSetupFailed',
]);

/** What Cluster Autoscaler and Karpenter say of a Pending pod that will get a node. */
export const SCALE_UP_REASONS = ['TriggeredScaleUp', 'Nominated'];

type Subject = Pick<NodeEvent, 'node' | 'message'>;

/** Which node an event is about and what of its message is kept, or undefined if it is of no interest. */
function subjectOf(object: NodeEvent['object'], reason: string, message: string, host?: string): Subject | undefined {
  if (object.kind === 'Node') {
    // By name: kube-proxy puts the node's name where its UID belongs.
    const kept = NODE_REASONS.has(reason) ? nodeEventMessage(message) : bindErrorMessage(message);
    return kept === undefined ? undefined : { node: object.name, message: kept };
  }
  if (object.kind === 'Service' && reason === 'FailedToStartServiceHealthcheck') {
    const node = /\bnode "?([\w.-]{1,253})"? failed to start/.exec(message)?.[1] ?? host;
    return { node, message: nodeEventMessage(message) };
  }
  if (object.kind !== 'Pod') return undefined;
  if (reason === 'FailedScheduling')
    return message.includes('free ports') ? { message: schedulerMessage(message) } : undefined;
  if (SCALE_UP_REASONS.includes(reason)) return { message: '' };
  const kept = bindErrorMessage(message, { aboutPod: true });
  return kept === undefined ? undefined : { node: host, message: kept };
}

/** Reads both `v1` and `events.k8s.io/v1`. Undefined for an event about neither a port, a node's lifecycle nor a scale-up. */
export function trimEvent(raw: unknown): NodeEvent | undefined {
  const event = record(raw);
  const regarding = record(event.involvedObject ?? event.regarding);
  const kind = text(regarding.kind);
  const name = text(regarding.name);
  if (!kind || !name) return undefined;

  const object = { kind, name, namespace: kind === 'Node' ? undefined : text(regarding.namespace) };
  // By convention one word, but the API server accepts any text.
  const reason = /^\w*/.exec(text(event.reason) ?? '')![0];
  const source = record(event.source ?? event.deprecatedSource);
  const reporter = text(source.component) ?? text(event.reportingComponent) ?? text(event.reportingController);
  // Portlight's own events quote findings, and would keep them alive.
  if (reporter === EVENT_SOURCE) return undefined;
  const host = text(source.host) ?? (reporter === 'kubelet' ? text(event.reportingInstance) : undefined);
  const message = text(event.message) ?? text(event.note) ?? '';
  const subject = subjectOf(object, reason, message, host);
  if (!subject) return undefined;

  const metadata = metadataOf(raw);
  const ownName = text(metadata.name);
  const series = record(event.series);
  const firstAt =
    time(event.firstTimestamp ?? event.deprecatedFirstTimestamp) ??
    time(event.eventTime) ??
    time(metadata.creationTimestamp);
  return {
    id: ownName
      ? qualifiedName({ namespace: text(metadata.namespace), name: ownName })
      : [kind, qualifiedName(object), reason, subject.message].join('/'),
    ...subject,
    object,
    warning: event.type === 'Warning',
    reason,
    reporter,
    count: Math.max(1, integer(series.count) ?? integer(event.count ?? event.deprecatedCount) ?? 1),
    firstAt,
    lastAt: time(series.lastObservedTime) ?? time(event.lastTimestamp ?? event.deprecatedLastTimestamp) ?? firstAt,
  };
}

/** The failed bind that an event reports, if it does. */
export function bindErrorOf(event: NodeEvent): BindError | undefined {
  const parsed = parseBindError(event.message);
  if (!parsed) return undefined;
  const { kind, name, namespace } = event.object;
  return {
    ...parsed,
    source: 'event',
    count: event.count,
    reason: parsed.reason === HOST_PORT_REASON ? parsed.reason : event.reason,
    lastAt: event.lastAt,
    // kubelet reports a pod's failure. In other events the reporter is the program that failed.
    ...(kind === 'Pod' && { pod: { namespace, name } }),
    ...(kind !== 'Pod' && event.reporter && { program: event.reporter, programFrom: undefined }),
    ...(kind === 'Service' && { service: parsed.service ?? qualifiedName(event.object) }),
  };
}
