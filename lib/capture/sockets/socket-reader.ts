import type { Capture } from '@/lib/capture/capture';
import type { Limits } from '@/lib/capture/limits';
import type { Line, Lines } from '@/lib/capture/lines';
import { parsePrompt } from '@/lib/capture/shell/prompt';
import type { Terminal } from '@/lib/capture/shell/terminal';
import { lsof } from './lsof';
import { netstat } from './netstat';
import { MALFORMED, type Reading, type Row, type SocketFormat } from './row';
import { SocketRows } from './socket-rows';
import { closeOwners, hasOpenOwners, ss } from './ss';

const FORMATS = [netstat, ss, lsof];
const MOST_WRAPS = 200;
const CUT_OWNERS = 'a socket row whose owners are cut short';

/** What the tools print around their rows. */
const FILLER =
  /^(?:Active (?:Internet|UNIX|Bluetooth) |Proto\s+RefCnt|\(Not all processes|will not be shown|\(No info could be read|netstat: (?:showing only|can't scan)|RTNETLINK answers|Cannot open netlink|lsof: (?:WARNING|no pwd)|Output information may be|(?:Peer )?(?:Address:Port\s*)?Process$|(?:PID\/)?Program name$)/;
/** The end of a row, on a line of its own. */
const DETAIL =
  /^(?:users:\(|timer:\(|skmem:\(|(?:uid|ino|sk|cgroup|v6only):\S|<->|(?:(?:ts|sack|ecn) )*(?:cubic|bbr|reno|dctcp)(?: \w+:|$)|\((?:LISTEN|ESTABLISHED)\)$|(?:LISTEN\s+)?\d+\/[a-z.][\w./-]*(?:$|:| {2}))/;
/** The marks of a row in a layout that is unknown, or whose beginning is lost. */
const ROW_MARKS =
  /users:\(\(|\s\(?(?:LISTEN|LISTENING|UNCONN)\)?(?:\s|$)|^(?:tcp|udp)6?\s.*[\d*\]]:[\d*]|[0:\]]:\*(?:\s|$)/;

export const isSocketLine = (head: string) =>
  FILLER.test(head) || FORMATS.some(({ header, row }) => header.test(head) || row.test(head));

const isUnreadable = (reading: Reading) => typeof reading === 'object' && 'unreadable' in reading;
const isRow = (reading: Reading): reading is Row => reading !== 'other' && !isUnreadable(reading);

/** Gathers socket rows into listings. Parallel shells interleave their hosts' lines, so each host has one open. */
export class SocketReader {
  private readonly open = new Map<string | undefined, SocketRows>();
  private readonly all: SocketRows[] = [];

  constructor(
    private readonly capture: Capture,
    private readonly lines: Lines,
    private readonly terminal: Terminal,
    private readonly limits: Limits,
  ) {}

  read(line: Line): boolean {
    const titled = FORMATS.find(({ header }) => header.test(line.head));
    if (titled) this.begin(titled, line, true);
    if (titled || FILLER.test(line.head)) return true;

    const current = this.open.get(line.host);
    // `ss state established` begins its rows as netstat does.
    const format = current?.format.row.test(line.head)
      ? current.format
      : FORMATS.find(({ row }) => row.test(line.head));
    if (!format) return false;
    const asSs = format === netstat && line.text.includes('users:((');
    const rows = current?.format === (asSs ? ss : format) ? current : this.begin(asSs ? ss : format, line, false);

    const { text, reading, last } = this.parseWrapped(rows, line);
    if (isUnreadable(reading)) {
      const rest = hasOpenOwners(text) ? rows.format.parse(closeOwners(text), rows.run) : reading;
      if (isRow(rest)) this.add(rows, rest);
      rows.damaged = true;
      this.capture.gaps.suspect(isRow(rest) ? CUT_OWNERS : reading.unreadable, line.number, last);
      return true;
    }
    if (isRow(reading)) this.add(rows, reading);
    this.capture.gaps.close();
    return true;
  }

  /** Reports a line that nothing could read, if it looks like a socket row. */
  reportIfRow(line: Line): boolean {
    if (!ROW_MARKS.test(line.head) || !/:[\d*]|users:/.test(line.head)) return false;
    this.damage(line);
    this.capture.gaps.suspect(MALFORMED.unreadable, line.number);
    return true;
  }

  damage({ host }: Line) {
    const rows = this.open.get(host);
    if (rows) rows.damaged = true;
  }

  close() {
    if (this.open.size) this.open.clear();
  }

  finish() {
    this.capture.listings = this.all.map((rows) => rows.finish());
  }

  private add(rows: SocketRows, row: Row) {
    if (row.state === 'listen') this.limits.count(this.capture.file, 'listeners');
    rows.add(row);
  }

  private begin(format: SocketFormat, line: Line, header: boolean): SocketRows {
    this.limits.count(this.capture.file, 'listings');
    const run = this.terminal.claimRun(line, format.tool);
    const rows = new SocketRows(format, this.terminal.placeOf(line), run, header);
    this.open.set(line.host, rows);
    this.all.push(rows);
    return rows;
  }

  /** A terminal or a mail client may have broken the row anywhere. */
  private parseWrapped({ format, run }: SocketRows, line: Line) {
    let { text, number: last } = line;
    let reading = format.parse(text, run);
    for (let wraps = 0, next; wraps < MOST_WRAPS && text.length < 20_000 && (next = this.lines.peek()); wraps++) {
      const detail = DETAIL.test(next.head);
      const midWord = /\s(?:u|us|use|user|users)$/.test(text.slice(-7)) || hasOpenOwners(text);
      if (!detail && !midWord && !isUnreadable(reading)) break;
      if (next.host !== line.host || isSocketLine(next.head) || parsePrompt(next.head)) break;

      const joints = midWord ? [''] : detail ? [' '] : ['', ' '];
      const joined = joints.map((joint) => text + joint + next.text);
      const whole = joined.find((candidate) => !isUnreadable(format.parse(candidate, run)));
      const goesOn = detail || (midWord && !/\s/.test(next.text));
      if (!whole && !goesOn && !hasOpenOwners(joined[0]!.slice(text.length))) break;
      text = whole ?? joined.at(-1)!;
      reading = format.parse(text, run);
      last = this.lines.next()!.number;
    }
    return { text, reading, last };
  }
}
