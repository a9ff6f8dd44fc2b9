import { statSync } from 'node:fs';

/**
 * Whether a process shares the reader's network namespace. The link ns/net needs privilege, but each namespace's
 * tables have inodes of their own, which anyone may see.
 */
export function sharesNetwork(root: string, pid: number): boolean {
  return statSync(`${root}/${pid}/net/tcp`).ino === statSync(`${root}/net/tcp`).ino;
}
