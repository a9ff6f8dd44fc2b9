import type { ProcessList } from '@/lib/capture/capture';
import type { Line } from '@/lib/capture/lines';
import { columnsOf, listsEveryProcess, parsePsHeader, parsePsRow } from './ps';
import type { Reader, Source } from '@/lib/capture/reader';

type Open = { list: ProcessList; columns?: string[]; unfiltered: boolean };

/** A user and a pid, or a pid alone, and no command after them. */
const ROW_BEGINNING = /^(?:[a-z_][\w+-]*\s+)?\d+(?:\s+[\w:.?/<+-]+){0,8}$/;

/** The STAT column, which follows the terminal's in `ps aux` and `ps ax`. */
const STOPPED = /^(?:\S+\s+){1,6}(?:\?|pts\/\d+|tty\w+)\s+[Tt][<NLsl+]*\s/;

/** Gathers the rows of ps and pgrep into lists, one open for each host. */
export class ProcessReader implements Reader {
  private readonly open = new Map<string | undefined, Open>();

  private lastRow = 0;

  constructor(private readonly source: Source) {}

  read(line: Line): boolean {
    const header = parsePsHeader(line.head);
    if (header) {
      this.begin(line, header, true);
      return true;
    }
    let open = this.open.get(line.host);
    const columns = open ? open.columns : this.source.terminal.runsOf('ps', 'pgrep').map(columnsOf).find(Boolean);
    const process = parsePsRow(line.head, columns);
    if (!process) {
      if (line.number === this.lastRow + 1 && ROW_BEGINNING.test(line.head)) this.markIncomplete(line);
      return false;
    }
    this.lastRow = line.number;
    open ??= this.begin(line, columns, false);
    if (process === 'gone') return true;
    open.list.processes.push(process);
    if (STOPPED.test(line.head)) (open.list.stoppedPids ??= []).push(process.pid);
    // Without pid 1, the list is a part, or /proc hides other users' processes.
    if (process.pid === 1) open.list.complete = open.unfiltered;
    return true;
  }

  markIncomplete({ host }: Line) {
    const open = this.open.get(host);
    if (open) open.list.complete = open.unfiltered = false;
  }

  close() {
    if (this.open.size) this.open.clear();
  }

  private begin(line: Line, columns: string[] | undefined, header: boolean): Open {
    const run = this.source.terminal.takeRun(line, 'ps', 'pgrep');
    const list = { origin: this.source.terminal.originOf(line), processes: [], complete: false };
    const open = { list, columns, unfiltered: header && (!run || listsEveryProcess(run)) };
    this.open.set(line.host, open);
    this.source.capture.processLists.push(list);
    return open;
  }
}
