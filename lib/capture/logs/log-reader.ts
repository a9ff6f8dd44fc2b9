import type { CapturedError } from '@/lib/capture/capture';
import type { Line } from '@/lib/capture/lines';
import type { Reader, Source } from '@/lib/capture/reader';
import { parseLogPrefix } from '@/lib/objects/log-prefix';
import { addBindErrors, LOG_LINE, unwrapLogLine } from './log-line';
import { DEVICE_ERROR, portsNear, STACK_FRAME, writerOf } from './nearby-ports';

/** How far the rest of an error is looked for, in lines that are not stack frames. */
const LINES_BEFORE = 25;
const LINES_AFTER = 8;

/** These causes need a bind call beside them, which a stack trace has on an earlier line. */
const CAUSE_IN_TRACE =
  /(?:\[Errno \d+\]|SocketException:|^(?:\d+: |Caused by: )?) ?(?:Permission denied|Cannot assign requested)/;
const BIND_CALL = /\.bind\(|\b(?:failed|unable|cannot|could not)(?: to)? (?:bind|listen)\b|\bbinding to\b/i;

/** The first line of `systemctl status`, or a program that logs its name and version as it starts. */
const UNIT_STATUS = /^[●×○*] /;
const INTRODUCTION =
  /^[●×○*] ([\w.-]{1,64})\.service - |\b[Ss]tarting (?!server|service|up|with)([a-z][\w-]{1,63})"? \(?(?:v\d|version\b)/;

type Recent = { text: string; errors: CapturedError[] };

const lacksPort = ({ error }: CapturedError) => error.port === undefined;
const lacksCause = ({ error }: CapturedError) => error.cause === 'unknown';

/** Reads the bind errors of a log, and joins one that is spread over several lines. */
export class LogReader implements Reader {
  private recent: Recent[] = [];

  constructor(private readonly source: Source) {}

  read(line: Line): boolean {
    const { capture, lines, terminal } = this.source;
    let text = unwrapLogLine(line, lines);
    if (CAUSE_IN_TRACE.test(line.head) && this.recent.slice(-2).some(({ text }) => BIND_CALL.test(text)))
      text += ' (bind)';
    const errors = addBindErrors(text, line.number, terminal.originOf(line), this.source);
    const { host } = parseLogPrefix(text);
    if (host) capture.logHosts.add(host);

    for (const captured of errors) {
      if (!host || !captured.error.program) this.addCommand(captured, line);
      if (!captured.error.program) this.addOwnName(captured, line.head);
      if (lacksPort(captured)) captured.aboutDevice = DEVICE_ERROR.test(line.head);
      this.joinWithEarlier(captured, line.head);
    }
    const isFrame = !errors.length && STACK_FRAME.test(line.head);
    if (!errors.length && !isFrame) this.offerPorts(line.head);
    if (!isFrame && this.recent.push({ text: line.head, errors }) > LINES_BEFORE) this.recent.shift();

    const isLog = isFrame || host !== undefined || LOG_LINE.test(text);
    if (isLog && !errors.length) capture.otherLogLines++;
    return isLog || errors.length > 0;
  }

  close() {
    this.recent = [];
  }

  /** The command above an error started the program that failed, or printed its log. */
  private addCommand(captured: CapturedError, line: Line) {
    const { program, byPath, ports } = this.source.terminal.programAbove(line) ?? {};
    const { error } = captured;
    const outranks = !error.program || error.programFrom === 'line' || (error.programFrom === 'wording' && byPath);
    if (program && outranks && !error.reason) Object.assign(error, { program, programFrom: 'command' });
    if (lacksPort(captured) && ports?.length) captured.commandPorts = ports;
  }

  private addOwnName({ error }: CapturedError, text: string) {
    if (error.reason || error.pod) return;
    const writer = writerOf(text);
    const introduction = this.recent.findLast(
      ({ text }) => INTRODUCTION.test(text) && (UNIT_STATUS.test(text) || writerOf(text) === writer),
    );
    const program = INTRODUCTION.exec(introduction?.text ?? '')
      ?.slice(1)
      .find(Boolean);
    if (program) Object.assign(error, { program, programFrom: 'line' });
  }

  /** One line may give the port and another the cause, in either order, and a trace often repeats both. */
  private joinWithEarlier(captured: CapturedError, text: string) {
    if (!lacksPort(captured) && !lacksCause(captured) && !this.recent.some(({ errors }) => errors.some(lacksPort)))
      return;
    const writer = writerOf(text);
    const isSameFailure = ({ error }: CapturedError) =>
      !error.setAside && (error.program ?? captured.error.program) === (captured.error.program ?? error.program);
    const at = this.recent.findLastIndex(({ errors, text }) => errors.some(isSameFailure) && writerOf(text) === writer);
    const earlier = this.recent[at]?.errors.findLast(isSameFailure);
    if (lacksPort(captured)) {
      const since = this.recent.slice(at + 1).map(({ text }) => text);
      captured.nearbyPorts = portsNear(text, since.reverse());
    }
    if (!earlier || captured.error.setAside) return;

    const [whole, part] = lacksPort(captured) ? [earlier, captured] : [captured, earlier];
    if (
      !lacksPort(part) ||
      (part.nearbyPorts && !part.nearbyPorts.some(({ port }) => port === whole.error.port) && !lacksCause(whole))
    )
      return;
    if (lacksPort(whole)) part.nearbyPorts ??= whole.nearbyPorts;
    else if (this.recent.length - at <= LINES_AFTER && (lacksCause(whole) || whole.error.cause === part.error.cause)) {
      if (lacksCause(whole)) whole.error.message += `: ${part.error.message.replace(/^.*?: /, '')}`;
      whole.error.cause = part.error.cause;
      part.joined = true;
    }
  }

  /** PostgreSQL, MySQL and Node.js name the port on a line below the error. */
  private offerPorts(text: string) {
    for (let at = Math.max(0, this.recent.length - LINES_AFTER); at < this.recent.length; at++) {
      const { errors, text: errorLine } = this.recent[at]!;
      for (const captured of errors) if (lacksPort(captured)) captured.nearbyPorts ??= portsNear(errorLine, [text]);
    }
  }
}
