import { readSmall } from './read';

/** The effective user, as `ps` shows it. */
export function readUid(root: string, pid: number): number | undefined {
  const match = /^Uid:\t\d+\t(\d+)/m.exec(readSmall(`${root}/${pid}/status`));
  return match ? Number(match[1]) : undefined;
}

/** A thread has a folder in /proc too, though an unlisted one. */
export function isThread(root: string, pid: number): boolean {
  return !readSmall(`${root}/${pid}/status`).includes(`\nTgid:\t${pid}\n`);
}
