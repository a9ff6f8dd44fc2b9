import { toTime } from '@/lib/model/primitives';

export type LogPrefix = { host?: string; program?: string; pid?: number; pod?: string; at?: string };

const PREFIX_LENGTH = 400;

// The date before the clock is in the machine's locale, so only the clock is matched.
const CLOCK = String.raw`\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d| [A-Z]{2,5}(?= \S+ \S+: )| [+-]\d\d(?:\d\d)?)?`;
const STAMP = String.raw`(?:(?:[^\s"{=]{1,16} {1,2}){0,4}(?:[\d-]{10}T)?${CLOCK}|\[ *\d+\.\d{6}\]|\d{10}\.\d{6})`;
const TAGGED = new RegExp(
  String.raw`^${STAMP} ([a-z\d][\w.-]{0,252}) (?:[a-z\d]+\.[a-z]+ )?([a-z\d/][\w./@-]{0,63})(?:\[(\d{1,7})\])?: `,
  'i',
);
/** Application logs put a level or a source file where syslog puts the host and the tag. */
const NOT_A_NAME =
  /^(?:\d+|[a-z]|trace|debug|info|notice|warn(?:ing)?|err(?:or)?|crit(?:ical)?|fatal|panic|listen|bind|failed|unable|cannot|std(?:out|err)|.*\.go)$/i;
/** A tag without a pid counts only after syslog's own dates, since any message may begin with two words and a colon. */
const SYSLOG_DATE = /^\S{1,10} +\S{1,10} +\d\d:\d\d:\d\d |^[\d-]{10}T[\d:.]+[+-]/;
const RFC_5424 = /^<\d{1,3}>1 \S+ ([a-z\d][\w.-]*) ([a-z][\w.-]*) (?:(\d{1,7})|-) /i;
/** What grep puts before a match from one of several files. */
const FILE_NAME = /^\/[\w./-]+:/;
const JOURNAL_FIELDS = ['_HOSTNAME', 'SYSLOG_IDENTIFIER', '_PID'].map(
  (field) => new RegExp(String.raw`"${field}" ?: ?"([\w.-]{1,253})"`),
);
const BARE_TAG = /^([a-z][\w.-]{0,63})\[(\d{1,7})\]: /i;
const POD = /^\[pod\/([a-z\d.-]{1,253})\//;
const TIME =
  /(?:^|"(?:ts|time|timestamp|@timestamp)": ?"|\b(?:ts|time)="?)(\d{4}-\d\d-\d\dT[\d:]{8}(?:\.\d{1,9})?(?:Z|[+-]\d\d:?\d\d))/;

/** What a journal, syslog or `kubectl logs` puts before a message. A time counts only with its year and zone. */
export function parseLogPrefix(line: string): LogPrefix {
  const head = line.slice(0, PREFIX_LENGTH).trimStart().replace(FILE_NAME, '');
  const time = Date.parse(TIME.exec(head)?.[1] ?? '');
  const at = time >= 0 && time < Date.UTC(9999) ? toTime(time) : undefined;

  const fields = head.startsWith('{') ? JOURNAL_FIELDS.map((field) => field.exec(line)?.[1]) : undefined;
  const [host, tag, pid] = fields ?? (TAGGED.exec(head) ?? RFC_5424.exec(head))?.slice(1) ?? [];
  if (host && tag && !NOT_A_NAME.test(host) && !NOT_A_NAME.test(tag) && (pid || SYSLOG_DATE.test(head))) {
    return {
      host,
      program: tag.slice(tag.lastIndexOf('/') + 1),
      pid: /^\d{1,7}$/.test(pid ?? '') ? Number(pid) : undefined,
      at,
    };
  }
  const bare = BARE_TAG.exec(head);
  return bare ? { program: bare[1], pid: Number(bare[2]), at } : { pod: POD.exec(head)?.[1], at };
}
