import type { CaptureReport } from '@/lib/model/import';

type UnreadRange = Omit<CaptureReport['notUnderstood'][number], 'file'>;

/** Prose and suspect lines are capped apart, so that a long preamble cannot hide an unreadable row. */
const MAX = { prose: 50, suspect: 200 };

/** The lines of one file that were not understood. Reasons never quote them. */
export class UnreadLines {
  readonly kept: UnreadRange[] = [];
  more = 0;
  private readonly counts = { prose: 0, suspect: 0 };
  private open?: UnreadRange;

  unknownFormat(line: number, lastLine = line) {
    this.add({ line, lastLine, reason: 'not a known format', suspect: false });
  }

  suspect(reason: string, line: number, lastLine = line) {
    this.add({ line, lastLine, reason, suspect: true });
  }

  /** The line was read, unless its reader has just reported it. */
  closeBefore(line: number) {
    if (this.open && this.open.lastLine < line) this.open = undefined;
  }

  /** Something was read, so the next range is a new one. */
  close() {
    this.open = undefined;
  }

  private add(range: UnreadRange) {
    if (this.open?.reason === range.reason) {
      this.open.lastLine = range.lastLine;
      return;
    }
    this.open = range;
    const kind = range.suspect ? 'suspect' : 'prose';
    if (this.counts[kind]++ < MAX[kind]) this.kept.push(range);
    else this.more++;
  }
}
