import type { Capture, ProcessList } from './capture';
import type { Line } from './lines';
import { columnsOf, listsEveryProcess, parsePsHeader, parsePsRow } from './ps';
import type { Terminal } from './shell/terminal';

type Open = { list: ProcessList; columns?: string[]; unfiltered: boolean };

/** Gathers the rows of ps and pgrep into lists, one open for each host. */
export class ProcessReader {
  private readonly open = new Map<string | undefined, Open>();

  constructor(
    private readonly capture: Capture,
    private readonly terminal: Terminal,
  ) {}

  read(line: Line): boolean {
    const header = parsePsHeader(line.head);
    if (header) {
      this.begin(line, header, true);
      return true;
    }
    let open = this.open.get(line.host);
    const columns = open ? open.columns : this.terminal.runsOf('ps', 'pgrep').map(columnsOf).find(Boolean);
    const process = parsePsRow(line.head, columns);
    if (!process) return false;
    open ??= this.begin(line, columns, false);
    if (process === 'gone') return true;
    open.list.processes.push(process);
    // Without pid 1, the list is a part, or /proc hides other users' processes.
    if (process.pid === 1) open.list.complete = open.unfiltered;
    return true;
  }

  damage({ host }: Line) {
    const open = this.open.get(host);
    if (open) open.list.complete = open.unfiltered = false;
  }

  close() {
    if (this.open.size) this.open.clear();
  }

  private begin(line: Line, columns: string[] | undefined, header: boolean): Open {
    const run = this.terminal.claimRun(line, 'ps', 'pgrep');
    const list = { place: this.terminal.placeOf(line), processes: [], complete: false };
    const open = { list, columns, unfiltered: header && (!run || listsEveryProcess(run)) };
    this.open.set(line.host, open);
    this.capture.processLists.push(list);
    return open;
  }
}
