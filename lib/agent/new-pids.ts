import { existsSync } from 'node:fs';
import { readLastPid } from './proc/ns-last-pid';
import { isGone } from './proc/read';
import { isThread } from './proc/status';

/** The kernel gives out pids in order, so new processes can be found without listing the thousands of old ones. */
export class NewPids {
  private marks: (number | undefined)[] = [];

  constructor(private readonly root: string) {}

  /**
   * The processes that started since the last call but one, as a fork may have had its pid but no folder yet at the last.
   * Undefined if that cannot be told, or would take more than `limit` tries.
   */
  find(limit: number): number[] | undefined {
    const [first, previous] = this.marks;
    const last = readLastPid(this.root);
    this.marks = [previous, last];
    if (!first || !previous || !last || previous < first || last < previous || last - first > limit) return undefined;

    const pids = [];
    for (let pid = first + 1; pid <= last; pid++) {
      try {
        if (existsSync(`${this.root}/${pid}`) && !isThread(this.root, pid)) pids.push(pid);
      } catch (error) {
        if (!isGone(error)) return undefined;
      }
    }
    return pids;
  }
}
