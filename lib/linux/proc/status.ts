/** The effective user, as `ps` shows it. */
export function parseUid(status: string): number | undefined {
  const match = /^Uid:\t\d+\t(\d+)/m.exec(status);
  return match ? Number(match[1]) : undefined;
}

/** A thread has a folder in /proc too, though an unlisted one. */
export const isThread = (status: string, pid: number) => !status.includes(`\nTgid:\t${pid}\n`);
