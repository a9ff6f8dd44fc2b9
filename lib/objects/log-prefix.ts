import { toTime } from '@/lib/model/primitives';

export type LogPrefix = {
  host?: string;
  /** As the journal or syslog recorded them. */
  program?: string;
  pid?: number;
  /** As the program itself wrote them. In a container, the pid is not the one that the node sees. */
  ownName?: string;
  ownPid?: number;
  pod?: string;
  at?: string;
};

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
/** klog, nginx, HAProxy, Redis, Gunicorn and PostgreSQL, and structured logs. */
const OWN_PID =
  /\b[IWEF]\d{4} [\d:.]{8,15} +(\d{1,7}) \S+:\d+\]|\] (\d{1,7})#\d+: |\[(?:ALERT|WARNING)\] [\d/ ]*\((\d{1,7})\) :|^(\d{1,7}):[MSCX] |\d(?:\]| [A-Z]{3,4}) \[(\d{1,7})\] |\bpid"?[=:] ?(\d{1,7})\b/;
/** `name: message`, Compose's `name-1  | message`, a field of a structured log, or an exporter's source file. */
const OWN_NAME =
  /^(?:\[?\d[\d/:.,TZ+ -]{7,35}\]? )?(?:\.?(?:\/[\w.-]+)*\/)?([a-z][\w.-]{1,63}): |^([a-z][\w.-]{1,63}?)(?:[-_]\d+)? +\| |[{,\s]"?(?:app|application|program|service[._]name)"?(?:=|: ?(?="))"?([a-z][\w.-]{1,63})|\b([a-z][a-z\d_]{0,40}_exporter)\.go:/;
/** Errors are wrapped in words like these, which name a step or a part of any program. */
const NOT_A_PROGRAM =
  /^(?:.*(?:error|exception)|code|errno|syscall|kind|type|message|msg|reason|cause|note|hint|logs?|output|result|status|details?|main|run|init|start(?:up|ing)?|setup|config|serve|server|service|listener|socket|accept|net|tcp|udp|https?|g?rpc|api|web|admin|metrics|health[a-z]*|pprof|plugin|emerg|alert)$/i;
const TIME =
  /(?:^|"(?:ts|time|timestamp|@timestamp)": ?"|\b(?:ts|time)="?)(\d{4}-\d\d-\d\dT[\d:]{8}(?:\.\d{1,9})?(?:Z|[+-]\d\d:?\d\d))/;

/** What a journal, syslog or `kubectl logs` puts before a message. A time counts only with its year and zone. */
export function parseLogPrefix(line: string): LogPrefix {
  const head = line.slice(0, PREFIX_LENGTH).trimStart().replace(FILE_NAME, '');
  const time = Date.parse(TIME.exec(head)?.[1] ?? '');
  const at = time >= 0 && time < Date.UTC(9999) ? toTime(time) : undefined;

  const ownPid = Number(OWN_PID.exec(head)?.slice(1).find(Boolean)) || undefined;
  const fields = head.startsWith('{') ? JOURNAL_FIELDS.map((field) => field.exec(line)?.[1]) : undefined;
  const [host, tag, pid] = fields ?? (TAGGED.exec(head) ?? RFC_5424.exec(head))?.slice(1) ?? [];
  if (host && tag && !NOT_A_NAME.test(host) && !NOT_A_NAME.test(tag) && (pid || SYSLOG_DATE.test(head))) {
    return {
      host,
      program: tag.slice(tag.lastIndexOf('/') + 1),
      pid: /^\d{1,7}$/.test(pid ?? '') ? Number(pid) : undefined,
      ownPid,
      at,
    };
  }
  const bare = BARE_TAG.exec(head);
  if (bare) return { program: bare[1], pid: Number(bare[2]), at };
  const name = OWN_NAME.exec(head)?.slice(1).find(Boolean);
  const ownName = name && !NOT_A_NAME.test(name) && !NOT_A_PROGRAM.test(name) ? name : undefined;
  return { ownName, ownPid, pod: POD.exec(head)?.[1], at };
}
