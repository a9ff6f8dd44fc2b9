import { readlinkSync } from 'node:fs';
import { readSmall } from './read';

/** The pid that the kernel gave out last. Undefined if it does not tell, or `root` is another PID namespace's. */
export function readLastPid(root: string): number | undefined {
  try {
    if (readlinkSync(`${root}/self`) !== String(process.pid)) return undefined;
    return Number(readSmall(`${root}/sys/kernel/ns_last_pid`)) || undefined;
  } catch {
    return undefined;
  }
}
