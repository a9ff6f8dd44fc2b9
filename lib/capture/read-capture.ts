import { decodeText, isBinary } from '@/lib/model/text';
import { emptyCapture, type Capture } from './capture';
import { readDescription } from './kubectl/describe';
import { readDump } from './kubectl/dump';
import { readEventRow } from './kubectl/event-row';
import { TableReader } from './kubectl/table-reader';
import type { Limits } from './limits';
import { Lines } from './lines';
import { LogReader } from './logs/log-reader';
import { PodLogReader } from './logs/pod-log-reader';
import { readLinks } from './network/link-reader';
import { readRules } from './network/rule-reader';
import { ProcessReader } from './processes/process-reader';
import { parsePsHeader, parsePsRow } from './processes/ps';
import type { Reader, Source } from './reader';
import { beginsReport, ReportReader } from './scan/report-reader';
import { takeSavedScans } from './scan/saved-scan';
import { Terminal } from './shell/terminal';
import { isSocketLine } from './sockets/formats';
import { SocketReader } from './sockets/socket-reader';
import { SysctlReader } from './sysctl-reader';

/** How people and pagers mark lines that are left out. */
const ELISION =
  /^[[(<#\- ]{0,4}(?:\.{2,}|…|⋮|\. \. \.)|^[[(<#\-*]{1,4}.{0,60}\b(?:snip(?:ped)?|truncated|omitted|trimmed|cut|more|skipped|removed)\b|^(?:snip|etc\.?|:|\^C|lines \d+-\d+(?!.*END).*|.{0,30}\b(?:truncated|omitted)\b.{0,30})$/i;
/** Code fences and horizontal rules. */
const DECORATION = /^(?:```|~~~|\{(?:code|noformat)|<\/?(?:pre|code|details)>|[-=_*|:\s]+$)/;
/** No reader knows a lone word, and a file of them would cost the most for its size. */
const WORD = /^(?!snip$|etc$|Process$|truncated$)\p{L}+$/u;
/** With tabs between its columns, a row's own first cell would pass for a host. */
const FIRST_CELL =
  /^(?:\d+|[A-Z-]+|(?:tcp|udp|sctp|raw)6?|Netid|State|Proto|Recv-Q|netstat|lsof|output|outputs|result|shows|std(?:out|err))$/;

const isHostPrefix = (rest: string, word: string) =>
  !FIRST_CELL.test(word) &&
  (beginsReport(rest) ||
    isSocketLine(rest) ||
    (!rest.includes('\t') && Boolean(parsePsHeader(rest) ?? parsePsRow(rest))));

/** The readers of every format but socket listings. Logs come last, since any line may hold a bind error. */
const readersOf = (source: Source): Reader[] => [
  new PodLogReader(source),
  new SysctlReader(source),
  new ProcessReader(source),
  { read: (line) => readEventRow(line, source) },
  new TableReader(source),
  { read: (line) => readDump(line, source) },
  { read: (line) => readDescription(line, source) },
  new LogReader(source),
];

/** Reads one file in a single pass: each line goes to the first reader that knows its format. `command` printed it, if that is known. */
export function readCapture(file: string, bytes: Uint8Array, limits: Limits, command?: string): Capture {
  const capture = emptyCapture(file);
  const { unread } = capture;
  const whole = decodeText(bytes);
  if (!/\S/.test(whole)) capture.content = 'empty';
  else if (isBinary(whole.slice(0, 4096))) capture.content = 'binary';
  const text = takeSavedScans(whole, capture);
  const lines = new Lines(text, isHostPrefix);
  const terminal = new Terminal();
  if (command) terminal.read({ head: `$ ${command}` });
  const source = { capture, lines, terminal, limits };
  const sockets = new SocketReader(source);
  const readers = readersOf(source);
  const reports = new ReportReader(capture);
  const all: Reader[] = [reports, sockets, ...readers];

  for (let line; (line = lines.next());) {
    const current = line;
    const objects = capture.objects.length;
    if (reports.read(line) || sockets.readCutRow(line)) continue;
    if (WORD.test(line.head)) unread.unknownFormat(line.number);
    else if (sockets.read(line)) continue;
    // Before prompts, since the comments of iptables-save look like root's.
    else if (readRules(line, source) || readLinks(line, source)) {
      for (const reader of all) reader.close?.();
      unread.closeBefore(line.number);
    } else if (terminal.read(line)) {
      for (const reader of all) reader.close?.();
      unread.close();
    } else if (readers.some((reader) => reader.read(current))) {
      unread.closeBefore(line.number);
      if (capture.objects.length > objects) sockets.close();
    } else if (ELISION.test(line.head)) for (const reader of all) reader.markIncomplete?.(line);
    else if (DECORATION.test(line.head)) terminal.noteDecoration(line);
    else if (!sockets.reportIfRow(line)) {
      unread.unknownFormat(line.number);
      if (terminal.noteHeading(line)) for (const reader of all) reader.close?.();
    }
  }
  for (const reader of all) reader.finish?.();
  return capture;
}
