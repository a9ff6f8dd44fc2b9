import type { CapturedError, CapturedObject } from '@/lib/capture/capture';
import { HOST_PORT_REASON } from '@/lib/model/bind-error';
import type { NodeEvent } from '@/lib/model/objects';
import { parseBindErrors } from '@/lib/objects/bind-error';
import { bindErrorOf, trimEvent } from '@/lib/objects/event';
import { metadataOf, record, records, text } from '@/lib/objects/raw';

/** Stands for the node of an event row that names none, until the file's node is known. */
export const UNNAMED_NODE = '?';

export function eventOf({ raw }: CapturedObject): NodeEvent | undefined {
  if (raw.kind !== 'Event') return undefined;
  const { kind, name } = record(raw.involvedObject);
  return trimEvent(kind === 'Node' && !name ? { ...raw, involvedObject: { kind, name: UNNAMED_NODE } } : raw);
}

/** The bind errors in a container's termination message, and in an event that lacks the port or the cause. */
export function errorsIn(object: CapturedObject): CapturedError[] {
  const { origin, line, raw } = object;
  if (raw.kind === 'Pod') {
    const pod = { namespace: text(metadataOf(raw).namespace), name: text(metadataOf(raw).name) ?? '' };
    return records(record(raw.status).containerStatuses)
      .flatMap(({ state, lastState }) => [
        record(state).waiting,
        record(state).terminated,
        record(lastState).terminated,
      ])
      .flatMap((state) => text(record(state).message)?.split('\n') ?? [])
      .flatMap(parseBindErrors)
      .map((error) => ({ origin, line, error: { ...error, pod } }));
  }
  const event = eventOf(object);
  if (raw.kind !== 'Event' || (event && bindErrorOf(event))) return [];
  const about = record(raw.involvedObject ?? raw.regarding);
  const name = text(about.name);
  const host = about.kind === 'Node' ? name : text(record(raw.source).host);
  return parseBindErrors(text(raw.message ?? raw.note) ?? '').map((error) => {
    if (about.kind === 'Pod' && name) error.pod = { namespace: text(about.namespace), name };
    else if (about.kind !== 'Node' && !host) error.setAside ??= 'its event names no node';
    if (raw.reason === HOST_PORT_REASON) error.reason = HOST_PORT_REASON;
    return { origin: host ? { host } : origin, line, error };
  });
}
