import type { RawObject } from '@/lib/capture/capture';
import type { Line } from '@/lib/capture/lines';
import type { Source } from '@/lib/capture/reader';
import { UNNAMED_POD } from '@/lib/model/names';
import { podNamedIn } from '@/lib/objects/bind-error';

export type Subject = { kind: string; name?: string; namespace?: string };

const AGE = String.raw`(?:(?:\d+[smhdy]){1,2}|<unknown>|<invalid>|\d{4}-\d\d-\d\dT[\d:.]+Z)`;
const REPEATS = String.raw`(?: \(x(?<count>\d{1,9}) over ${AGE}\))?`;
const NAME = String.raw`[a-z\d][a-z\d.:-]*`;
const NAMESPACE = `(?:(?<namespace>${NAME}) )??`;
const TYPE_AND_REASON = String.raw`(?<type>Normal|Warning) (?<reason>[A-Za-z]\w+)`;
const PART = String.raw`(?:spec\.\S+ )?`;
const KIND = '(?<kind>Node|Pod|Service|[A-Z][a-z]+(?:Set|Job|ment|Claim))';
/** `kubelet, worker-1`, `{kubelet worker-1}`, or a reporter alone. */
const SOURCE = String.raw`(?:\{?(?<component>[a-z][\w./-]*)(?:,|(?= ${NAME}\})) (?<host>${NAME})\}? |(?<alone>kubelet|kube-proxy|[a-z-]+-(?:scheduler|controller|monitor)) )?`;

const LAYOUTS = [
  // get events, with -A or -o wide; kubectl events
  `${NAMESPACE}${AGE}${REPEATS} ${TYPE_AND_REASON} (?<kind>[A-Za-z.]+)/(?<name>${NAME}) ${PART}${SOURCE}`,
  // describe
  `${TYPE_AND_REASON} ${AGE}${REPEATS} ${SOURCE}`,
  // get events, in older releases
  String.raw`${NAMESPACE}${AGE} ${AGE} (?<count>\d{1,9}) (?<name>${NAME}?)(?:\.[\da-f]{16})? ${KIND} ${PART}${TYPE_AND_REASON} ${SOURCE}`,
  `${NAMESPACE}${AGE} ${TYPE_AND_REASON} ${KIND} ${SOURCE}`,
  // describe, in older releases
  String.raw`${AGE} ${AGE} (?<count>\d{1,9}) ${SOURCE}${PART}${TYPE_AND_REASON} `,
].map((layout) => new RegExp(`^${layout}(?<message>.*)`));

/** The columns that `-o wide` puts after the message. */
const WIDE = new RegExp(String.raw` ${AGE} (\d{1,9}) \S+\.[\da-f]{1,16}$`);

/** For rows that were cut out of their description. */
const KIND_BY_REASON = new Map([
  ['FailedScheduling', 'Pod'],
  ['FailedCreatePodSandBox', 'Pod'],
  ['FailedSync', 'Pod'],
  ['Failed', 'Pod'],
  ['FailedPostStartHook', 'Pod'],
  ['BackOff', 'Pod'],
  ['Unhealthy', 'Pod'],
  ['FailedToStartServiceHealthcheck', 'Service'],
]);

export const EVENT_FILLER =
  /^(?:Events:(?:\s+<none>)?$|(?:NAMESPACE\s+)?LAST ?SEEN\s|Type\s+Reason\s+Age\s|FirstSeen\s+LastSeen\s|No (?:resources|events) found)/;

/** A row of any of kubectl's event tables, as the Event that it stands for. `about` is what the table belongs to. */
export function parseEventRow(line: string, about: Partial<Subject> = {}): RawObject | undefined {
  if (!/\b(?:Normal|Warning)\s/.test(line)) return undefined;
  const text = `${line.slice(0, 2000).replace(/\s+/g, ' ')} `;
  const found = LAYOUTS.find((layout) => layout.test(text))?.exec(text)?.groups;
  if (!found) return undefined;

  const wide = WIDE.exec(found.message!.trim());
  const message = found.message!.trim().slice(0, wide?.index);
  const kind = found.kind?.replace(/^./, (first) => first.toUpperCase());
  const byReason = KIND_BY_REASON.get(found.reason!);
  // The row may have been pasted below a command that did not print it.
  const fits = !byReason || (about.kind ?? byReason) === byReason;
  const subject: Subject = kind
    ? { kind, name: found.name, namespace: found.namespace ?? about.namespace }
    : { ...(fits && about), kind: (fits ? about.kind : undefined) ?? byReason ?? 'Node' };
  if (subject.kind === 'Pod' && !subject.name) Object.assign(subject, podNamedIn(message));
  const name = subject.name ?? (subject.kind === 'Node' ? found.host : UNNAMED_POD);
  return {
    kind: 'Event',
    metadata: { namespace: subject.namespace },
    involvedObject: { kind: subject.kind, name, namespace: subject.kind === 'Node' ? undefined : subject.namespace },
    type: found.type,
    reason: found.reason,
    message,
    count: Number(found.count ?? wide?.[1] ?? 1),
    source: { component: found.component ?? found.alone, host: found.host },
  };
}

/** Reads a row that stands outside a description. Only the command above may say what it is about. */
export function readEventRow(line: Line, { capture, terminal }: Source): boolean {
  const { verb, kind, name, namespace } = terminal.command?.kubectl ?? {};
  const isAbout = verb === 'describe' || verb === 'events' || (verb === 'get' && name && !/^ev/.test(kind ?? ''));
  const raw = parseEventRow(line.text, isAbout ? { kind: kind || undefined, name, namespace } : { namespace });
  if (raw) capture.objects.push({ origin: terminal.originOf(line), line: line.number, raw });
  return raw !== undefined || EVENT_FILLER.test(line.head);
}
