import type { CapturedError, Origin } from '@/lib/capture/capture';
import type { Line, Lines } from '@/lib/capture/lines';
import type { Source } from '@/lib/capture/reader';
import { parseBindError, parseBindErrors } from '@/lib/objects/bind-error';
import { CAUSE } from '@/lib/objects/bind-error-phrases';
import { parseLogPrefix } from '@/lib/objects/log-prefix';

/** klog, logfmt, JSON, a dated line, and the journal's own remarks. */
export const LOG_LINE =
  /^(?:[IWEF]\d{4} \d\d:|(?:ts|time|level)=|\{"(?:ts|time|level|msg)"|\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:|-- (?:Logs|Journal|Boot|No entries))/;

const isWhole = (text: string) => /^listen \w+ \S+: bind: |^bind\(\) to /.test(parseBindError(text)?.message ?? '');

/** The line, with the next one if a terminal or a mail client broke a bind error across the two. */
export function unwrapLogLine({ text }: Line, lines: Lines): string {
  const tail = text.slice(-120);
  const next = /\b(?:listen|bind)\b/.test(tail) && text.search(CAUSE) < 0 ? lines.peek() : undefined;
  if (!next || isWhole(next.text)) return text;
  const separator = ['', ' '].find((separator) => isWhole(tail + separator + next.head));
  return separator === undefined ? text : text + separator + lines.next()!.text;
}

/** Adds the bind errors of a line to the capture, and returns them. Nothing else of the line is kept. */
export function addBindErrors(
  text: string,
  line: number,
  around: Origin,
  { capture, limits }: Source,
): CapturedError[] {
  const parsed = parseBindErrors(text);
  if (!parsed.length) return [];
  const { host } = parseLogPrefix(text);
  const errors = parsed.map((error) => {
    const origin = host && host !== 'localhost' ? { host } : around;
    error.pod ??= origin.pod;
    return { origin, line, error };
  });
  capture.errors.push(...errors);
  limits.countErrors(capture.file, errors);
  return errors;
}
