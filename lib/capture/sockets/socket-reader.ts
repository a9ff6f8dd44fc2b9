import type { Line } from '@/lib/capture/lines';
import type { Reader, Source } from '@/lib/capture/reader';
import { parsePrompt } from '@/lib/capture/shell/prompt';
import { FILLER, FORMATS, isSocketLine, socketLineIn } from './formats';
import { netstat } from './netstat';
import { MALFORMED, type ParsedRow, type Row, type SocketFormat } from './row';
import { SocketRows } from './socket-rows';
import { closeOwners, hasOpenOwners, ss } from './ss';

const MAX_WRAPS = 200;
const CUT_OWNERS = 'a socket row whose owners are cut short';

/** The end of a row, on a line of its own. */
const DETAIL =
  /^(?:users:\(|timer:\(|skmem:\(|(?:uid|ino|sk|cgroup|v6only):\S|<->|(?:(?:ts|sack|ecn) )*(?:cubic|bbr|reno|dctcp)(?: \w+:|$)|\((?:LISTEN|ESTABLISHED)\)$|(?:LISTEN\s+)?\d+\/[a-z.][\w./-]*(?:$|:| {2}))/;
/** Signs of a row in a layout that is unknown, or whose beginning is lost. */
const ROW_MARKS =
  /users:\(\(|\s\(?(?:LISTEN|LISTENING|UNCONN)\)?(?:\s|$)|^(?:tcp|udp)6?\s.*[\d*\]]:[\d*]|[0:\]]:\*(?:\s|$)/;

const isUnreadable = (parsed: ParsedRow) => typeof parsed === 'object' && 'unreadable' in parsed;
const isRow = (parsed: ParsedRow): parsed is Row => parsed !== 'other' && !isUnreadable(parsed);

/** Gathers socket rows into listings. Parallel shells interleave their hosts' lines, so each host has one open. */
export class SocketReader implements Reader {
  private readonly open = new Map<string | undefined, SocketRows>();
  private readonly all: SocketRows[] = [];
  private last?: { line: number; rows: SocketRows };
  /** talosctl prints one header for the rows of all nodes. */
  private sharedHeader = false;

  constructor(private readonly source: Source) {}

  read(line: Line): boolean {
    if (this.readPlain(line)) return true;
    const text = socketLineIn(line.text.slice(0, 2000));
    return text !== undefined && !parsePrompt(line.head) && this.readPlain({ ...line, text, head: text });
  }

  /** Takes the stub of a row at which a paste was cut, which is too short to be known by its shape. */
  readCutRow(line: Line): boolean {
    if (this.last?.line !== line.number - 1) return false;
    const { rows } = this.last;
    if (!rows.format.stub.test(line.head) || rows.format.row.test(line.head)) return false;
    rows.incomplete = true;
    this.source.capture.unread.suspect(MALFORMED.unreadable, line.number);
    return true;
  }

  private readPlain(line: Line): boolean {
    const titled = FORMATS.find(({ header }) => header.test(line.head));
    if (titled) this.sharedHeader = line.head.startsWith('NODE');
    if (titled && !this.sharedHeader) this.begin(titled, line, true);
    if (titled || FILLER.test(line.head)) return true;

    const current = this.open.get(line.host);
    // `ss state established` begins its rows as netstat does.
    const format = current?.format.row.test(line.head)
      ? current.format
      : FORMATS.find(({ row }) => row.test(line.head));
    if (!format) return false;
    const asSs = format === netstat && line.text.includes('users:((');
    const rows =
      current?.format === (asSs ? ss : format) ? current : this.begin(asSs ? ss : format, line, this.sharedHeader);

    const { text, parsed, last } = this.parseWrapped(rows, line);
    this.last = { line: last, rows };
    if (isUnreadable(parsed)) {
      const rest = hasOpenOwners(text) ? rows.format.parse(closeOwners(text), rows.run) : parsed;
      if (isRow(rest)) this.add(rows, rest);
      rows.incomplete = true;
      this.source.capture.unread.suspect(isRow(rest) ? CUT_OWNERS : parsed.unreadable, line.number, last);
      return true;
    }
    if (isRow(parsed)) this.add(rows, parsed);
    if (/(?:\.{3}|…)$/.test(text.slice(-3)) && !this.source.lines.peek()) rows.incomplete = true;
    rows.endsFile = this.source.lines.endsAbruptly;
    this.source.capture.unread.close();
    return true;
  }

  /** Reports a line that nothing could read, if it looks like a socket row. */
  reportIfRow(line: Line): boolean {
    if (!ROW_MARKS.test(line.head) || !/:[\d*]|users:/.test(line.head)) return false;
    this.markIncomplete(line);
    this.source.capture.unread.suspect(MALFORMED.unreadable, line.number);
    return true;
  }

  markIncomplete({ host }: Line) {
    const rows = this.open.get(host) ?? (this.sharedHeader ? this.last?.rows : undefined);
    if (rows) rows.incomplete = true;
  }

  close() {
    if (this.open.size) this.open.clear();
    this.sharedHeader = false;
  }

  finish() {
    this.source.capture.listings = this.all.map((rows) => rows.finish());
  }

  private add(rows: SocketRows, row: Row) {
    if (row.state === 'listen') this.source.limits.count(this.source.capture.file, 'listeners');
    rows.add(row);
  }

  private begin(format: SocketFormat, line: Line, header: boolean): SocketRows {
    this.source.limits.count(this.source.capture.file, 'listings');
    const run = this.source.terminal.takeRun(line, format.tool);
    const rows = new SocketRows(format, this.source.terminal.originOf(line), run, header);
    this.open.set(line.host, rows);
    this.all.push(rows);
    return rows;
  }

  /** A terminal or a mail client may have broken the row anywhere. */
  private parseWrapped({ format, run }: SocketRows, line: Line) {
    let { text, number: last } = line;
    let parsed = format.parse(text, run);
    for (let wraps = 0, next; wraps < MAX_WRAPS && text.length < 20_000 && (next = this.source.lines.peek()); wraps++) {
      const detail = DETAIL.test(next.head);
      const midWord = /\s(?:u|us|use|user|users)$/.test(text.slice(-7)) || hasOpenOwners(text);
      if (!detail && !midWord && !isUnreadable(parsed)) break;
      if (next.host !== line.host || isSocketLine(next.head) || parsePrompt(next.head)) break;

      const separators = midWord ? [''] : detail ? [' '] : ['', ' '];
      const joined = separators.map((separator) => text + separator + next.text);
      const whole = joined.find((candidate) => !isUnreadable(format.parse(candidate, run)));
      const goesOn = detail || (midWord && !/\s/.test(next.text));
      if (!whole && !goesOn && !hasOpenOwners(joined[0]!.slice(text.length))) break;
      text = whole ?? joined.at(-1)!;
      parsed = format.parse(text, run);
      last = this.source.lines.next()!.number;
    }
    return { text, parsed, last };
  }
}
