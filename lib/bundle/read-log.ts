import { emptyCapture, type Capture } from '@/lib/capture/capture';
import { Limits } from '@/lib/capture/limits';
import { readCapture } from '@/lib/capture/read-capture';
import { bindErrorKey, parseBindErrors } from '@/lib/objects/bind-error';
import { CAUSE, FAILURE } from '@/lib/objects/bind-error-phrases';
import { parseLogPrefix } from '@/lib/objects/log-prefix';
import type { Chunks } from './chunks';
import { linesOf } from './text-lines';

/** The lines around an error may give its port or its program. */
const BEFORE = 25;
const AFTER = 8;
const LONGEST_LINE = 16_384;
const LONGEST_NEARBY_LINE = 512;
const MAX_DIFFERENT = 1000;
const DAY_MS = 86_400_000;

const HINT = new RegExp(`${CAUSE.source}|${FAILURE.source}`, 'i');
/** Most lines have none of these, which is several times faster to tell. */
const ROUGH_HINT =
  /bind|listen|open|use|taken|busy|bound|alloca|occup|denied|assign|avail|err(?:no|or code)|os error|eacces|failed \(|[^\0-~]/i;
const STAMP = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d|\b[A-Z][a-z]{2} +\d\d? \d\d:\d\d:\d\d/;

/** The last time that one error was logged, with the lines around it. */
type Excerpt = { line: number; firstLine: number; text: string; count: number };

function keyOf(line: string): string | undefined {
  const errors = ROUGH_HINT.test(line) && HINT.test(line) ? parseBindErrors(line) : [];
  return errors.length ? `${parseLogPrefix(line).host} ${errors.map(bindErrorKey).join()}` : undefined;
}

const timeOf = (line = '') => Date.parse(STAMP.exec(line.slice(0, 100))?.[0] ?? '');

async function excerptsOf(content: Chunks) {
  const excerpts = new Map<string, Excerpt>();
  let window: string[] = [];
  let [dropped, searched, leftOut] = [0, 0, 0];

  function search(end: number) {
    const found = new Map<string, { at: number; count: number }>();
    for (; searched < end; searched++) {
      const key = keyOf(window[searched]!);
      if (key) found.set(key, { at: searched, count: 1 + ((found.get(key) ?? excerpts.get(key))?.count ?? 0) });
    }
    for (const [key, { at, count }] of found) {
      const from = Math.max(0, at - BEFORE);
      const cut = (line: string, index: number) =>
        line.slice(0, from + index === at ? LONGEST_LINE : LONGEST_NEARBY_LINE);
      const text = window
        .slice(from, at + AFTER + 1)
        .map(cut)
        .join('\n');
      excerpts.delete(key);
      excerpts.set(key, { line: dropped + at + 1, firstLine: dropped + from + 1, text, count });
      if (excerpts.size > MAX_DIFFERENT && ++leftOut) excerpts.delete(excerpts.keys().next().value!);
    }
    const done = Math.max(0, searched - BEFORE);
    [window, dropped, searched] = [window.slice(done), dropped + done, searched - done];
  }

  for await (const lines of linesOf(content, LONGEST_LINE)) {
    window = window.concat(lines);
    search(window.length - AFTER);
  }
  search(window.length);
  return { excerpts, leftOut, lastLines: window };
}

/** Reads the bind errors of a log of any size. Only the last of each is kept, with how often it came. */
export async function readLog(file: string, content: Chunks, command?: string): Promise<Capture> {
  const { excerpts, leftOut, lastLines } = await excerptsOf(content);
  const lines = new Map<number, string>();
  const counts = new Map<number, number>();
  for (const { line, firstLine, text, count } of excerpts.values()) {
    counts.set(line, count);
    for (const [index, each] of text.split('\n').entries())
      if (firstLine + index === line || !lines.has(firstLine + index)) lines.set(firstLine + index, each);
  }
  const numbers = [...lines.keys()].sort((a, b) => a - b);
  // An earlier copy of an error is in the count of its last.
  const texts = numbers.map((number) => (counts.has(number) || !keyOf(lines.get(number)!) ? lines.get(number)! : ''));
  const read = readCapture(file, Buffer.from(texts.join('\n')), new Limits(), command);

  const capture = emptyCapture(file);
  const end = lastLines.map(timeOf).findLast(Boolean) ?? NaN;
  capture.errors = read.errors.map((error) => {
    const line = numbers[error.line - 1]!;
    return { ...error, line, count: counts.get(line), old: end - timeOf(lines.get(line)) > DAY_MS };
  });
  for (const line of [...texts, ...lastLines]) {
    const { host } = parseLogPrefix(line);
    if (host) capture.logHosts.add(host);
  }
  if (leftOut) capture.unread.suspect(`more different bind errors than the last ${MAX_DIFFERENT}`, 1, numbers[0]);
  return capture;
}
