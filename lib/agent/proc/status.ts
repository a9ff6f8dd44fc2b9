import { readSmall } from './read';

/** The effective user, as `ps` shows it. */
export function readUid(root: string, pid: number): number | undefined {
  const match = /^Uid:\t\d+\t(\d+)/m.exec(readSmall(`${root}/${pid}/status`));
  return match ? Number(match[1]) : undefined;
}
