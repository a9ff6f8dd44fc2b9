import type { CaptureReport } from '@/lib/model/import';

type Gap = Omit<CaptureReport['notUnderstood'][number], 'file'>;

/** Prose and suspect lines are capped apart, so that a long preamble cannot hide an unreadable row. */
const MOST = { prose: 50, suspect: 200 };

/** The lines of one file that were not understood. Reasons never quote them. */
export class Gaps {
  readonly kept: Gap[] = [];
  more = 0;
  private readonly counts = { prose: 0, suspect: 0 };
  private open?: Gap;

  prose(line: number, lastLine = line) {
    this.add({ line, lastLine, reason: 'not a known format', suspect: false });
  }

  suspect(reason: string, line: number, lastLine = line) {
    this.add({ line, lastLine, reason, suspect: true });
  }

  /** Something was read, so the next gap is a new one. */
  close() {
    this.open = undefined;
  }

  private add(gap: Gap) {
    if (this.open?.reason === gap.reason) {
      this.open.lastLine = gap.lastLine;
      return;
    }
    this.open = gap;
    const kind = gap.suspect ? 'suspect' : 'prose';
    if (this.counts[kind]++ < MOST[kind]) this.kept.push(gap);
    else this.more++;
  }
}
