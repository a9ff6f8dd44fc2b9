import { decodeText } from '@/lib/model/text';
import type { Capture, Place } from './capture';
import { Gaps } from './gaps';
import { readDescription } from './kubectl/describe';
import { readDump } from './kubectl/dump';
import { EVENT_FILLER, parseEventRow } from './kubectl/event-row';
import type { Limits } from './limits';
import { Lines, type Line } from './lines';
import { isUnreadBindError, readLogLine, unwrapLogLine } from './log-line';
import { ProcessReader } from './process-reader';
import { parsePsHeader, parsePsRow } from './ps';
import { Terminal } from './shell/terminal';
import { isSocketLine, SocketReader } from './sockets/socket-reader';

const ELISION =
  /^[[(<#\- ]{0,4}(?:\.{2,}|…|⋮|\. \. \.)|^[[(<#\-*]{1,4}.{0,60}\b(?:snip(?:ped)?|truncated|omitted|trimmed|cut|more|skipped|removed)\b|^(?:snip|etc\.?)$/i;
/** No reader knows a lone word, and a file of them would cost the most for its size. */
const WORD = /^(?!snip$|etc$|Process$)\p{L}+$/u;
/** Code fences and rules. */
const DECORATION = /^(?:```|~~~|\{(?:code|noformat)|<\/?(?:pre|code|details)>|[-=_*\s]+$)/;
/** With tabs between its columns, a row's own first cell would pass for a host. */
const FIRST_CELL = /^(?:\d+|[A-Z-]+|(?:tcp|udp|sctp|raw)6?|Netid|State|Proto|Recv-Q|netstat|lsof)$/;

const provesPrefix = (rest: string, word: string) =>
  !FIRST_CELL.test(word) &&
  (isSocketLine(rest) || (!rest.includes('\t') && Boolean(parsePsHeader(rest) ?? parsePsRow(rest))));

/** Reads one file, in a single pass: each line goes to the first reader that knows it. */
export function readCapture(file: string, bytes: Uint8Array, limits: Limits): Capture {
  const gaps = new Gaps();
  const capture: Capture = {
    file,
    gaps,
    listings: [],
    processLists: [],
    errors: [],
    objects: [],
    logHosts: new Set(),
    quietLines: 0,
    emptyLists: 0,
  };
  const lines = new Lines(decodeText(bytes), provesPrefix);
  const terminal = new Terminal();
  const sockets = new SocketReader(capture, lines, terminal, limits);
  const processes = new ProcessReader(capture, terminal);

  function readEvent(line: Line): boolean {
    const raw = parseEventRow(line.text);
    if (raw) capture.objects.push({ place: terminal.placeOf(line), raw });
    return raw !== undefined || EVENT_FILLER.test(line.head);
  }

  function readLog(line: Line, place: Place): boolean {
    const before = capture.errors.length;
    const isLog = readLogLine(unwrapLogLine(line, lines), place, capture);
    if (capture.errors.length > before) limits.countErrors(file, capture.errors.slice(before));
    return isLog;
  }

  for (let line; (line = lines.next());) {
    if (WORD.test(line.head)) {
      gaps.prose(line.number);
      continue;
    }
    if (sockets.read(line)) continue;
    const place = terminal.placeOf(line);
    if (terminal.read(line)) {
      sockets.close();
      processes.close();
      gaps.close();
    } else if (processes.read(line) || readEvent(line)) gaps.close();
    else if (readDump(line, lines, place, capture) || readDescription(line, lines, place, capture)) sockets.close();
    else if (readLog(line, place)) gaps.close();
    else if (ELISION.test(line.head)) {
      sockets.damage(line);
      processes.damage(line);
    } else if (isUnreadBindError(line.text))
      gaps.suspect('a bind error that does not give both port and cause', line.number);
    else if (!sockets.reportIfRow(line) && !DECORATION.test(line.head)) {
      gaps.prose(line.number);
      if (!terminal.noteHeading(line)) continue;
      sockets.close();
      processes.close();
    }
  }
  sockets.finish();
  return capture;
}
