import { existsSync, readlinkSync } from 'node:fs';
import { ifReadable, isGone, readSmall } from '@/lib/agent/read';
import { isThread } from '@/lib/linux/proc/status';

/** The pid that the kernel gave out last. Undefined if it does not tell, or `root` is another PID namespace's. */
const readLastPid = (root: string) =>
  ifReadable(() =>
    readlinkSync(`${root}/self`) === String(process.pid)
      ? Number(readSmall(`${root}/sys/kernel/ns_last_pid`))
      : undefined,
  );

/** The kernel gives out pids in order, so new processes can be found without listing the thousands of old ones. */
export class NewPids {
  private lastPids: (number | undefined)[] = [];

  constructor(private readonly root: string) {}

  /**
   * The processes that started since the call before last: at the last call, a new one may have had no folder yet.
   * Undefined if that cannot be told, or would take more than `limit` tries.
   */
  find(limit: number): number[] | undefined {
    const [first, previous] = this.lastPids;
    const last = readLastPid(this.root);
    this.lastPids = [previous, last];
    if (!first || !previous || !last || previous < first || last < previous || last - first > limit) return undefined;

    const pids = [];
    for (let pid = first + 1; pid <= last; pid++) {
      try {
        if (existsSync(`${this.root}/${pid}`) && !isThread(readSmall(`${this.root}/${pid}/status`), pid))
          pids.push(pid);
      } catch (error) {
        if (!isGone(error)) return undefined;
      }
    }
    return pids;
  }
}
