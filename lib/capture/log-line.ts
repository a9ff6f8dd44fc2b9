import { parseBindError } from '@/lib/objects/bind-error';
import { parseLogPrefix } from '@/lib/objects/log-prefix';
import type { Capture, Place } from './capture';
import type { Line, Lines } from './lines';

/** klog, logfmt, JSON, a dated line, and the journal's own remarks. */
const LOG =
  /^(?:[IWEF]\d{4} \d\d:|(?:ts|time|level)=|\{"(?:ts|time|level|msg)"|\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:|-- (?:Logs|Journal|Boot|No entries))/;
const PARTIAL = /address (?:already )?in use|EADDRINUSE|cannot bind socket|BindException|\d: bind: /i;
const MOST_ERRORS_A_LINE = 8;

export const isUnreadBindError = (text: string) => PARTIAL.test(text);

const JAVA_BIND = /\b(?:failed|unable) to bind\b.{0,80}\d|\bbinding to port .{0,80}\d/i;
const JAVA_TRACE = /^(?:at \S+\(|\.\.\. \d+ (?:more|common frames)|Caused by: |(?:[a-z]\w*\.)+[A-Z]\w*Exception\b)/;
const JAVA_CAUSE = /\b(?:Bind|Socket|NativeIo)Exception: (?:bind\(\.\.\) failed: )?(.{1,60})/;

/** Java names the port in one line, and gives the cause further down the stack trace. */
function withJavaCause(text: string, lines: Lines): string {
  for (
    let next;
    (next = lines.peek()) && JAVA_TRACE.test(next.head) && !JAVA_BIND.test(next.head) && !parseBindError(next.head);
  ) {
    lines.next();
    const cause = JAVA_CAUSE.exec(next.head)?.[1];
    if (cause) return `${text}: ${cause}`;
  }
  return text;
}

/** The line, with the next one if a terminal or a mail client broke a bind error across the two. */
export function unwrapLogLine({ text }: Line, lines: Lines): string {
  const tail = text.slice(-120);
  if (JAVA_BIND.test(tail) && !parseBindError(text)) {
    const whole = withJavaCause(text, lines);
    if (whole !== text) return whole;
  }
  const next = /\b(?:listen|bind)\b/.test(tail) && !parseBindError(tail) ? lines.peek() : undefined;
  if (!next || parseBindError(text) || parseBindError(next.text)) return text;
  const joint = ['', ' '].find((joint) =>
    /^listen |^bind\(/.test(parseBindError(tail + joint + next.head)?.message ?? ''),
  );
  return joint === undefined ? text : text + joint + lines.next()!.text;
}

/** Reads a line if it is a log's. Only its bind errors are kept. */
export function readLogLine(text: string, around: Place, capture: Capture): boolean {
  const { host } = parseLogPrefix(text);
  if (host) capture.logHosts.add(host);

  const phrases = new Set<string>();
  for (let rest = text, error; phrases.size < MOST_ERRORS_A_LINE && (error = parseBindError(rest));) {
    // What is left of an error that was read already gives only the loose form of it.
    if (phrases.size && !rest.includes(error.message)) break;
    const place: Place = host && host !== 'localhost' ? { host } : error.pod ? { ...around, pod: error.pod } : around;
    capture.errors.push({ place, error: Object.assign(error, { pod: place.pod, source: 'log' as const, count: 1 }) });
    if (phrases.has(error.message)) break;
    phrases.add(error.message);
    rest = rest.replaceAll(error.message, '');
  }
  if (phrases.size) return true;

  const quiet = (host !== undefined || LOG.test(text)) && !isUnreadBindError(text);
  if (quiet) capture.quietLines++;
  return quiet;
}
