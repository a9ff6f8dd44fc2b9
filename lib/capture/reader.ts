import type { Capture } from './capture';
import type { Limits } from './limits';
import type { Line, Lines } from './lines';
import type { Terminal } from './shell/terminal';

/** One file as it is being read. A reader may take further lines from `lines`, and adds what it finds to `capture`. */
export type Source = { capture: Capture; lines: Lines; terminal: Terminal; limits: Limits };

/** Reads one format. `read-capture.ts` lists the readers in the order in which they are offered each line. */
export type Reader = {
  /** Returns false, having taken no further line, if the line is not in its format. */
  read(line: Line): boolean;
  /** Another command's or another host's output begins. */
  close?(): void;
  /** Lines were left out here, so a table that is open is not complete. */
  markIncomplete?(line: Line): void;
  /** The file has ended. */
  finish?(): void;
};
