/** The effective user, as `ps` shows it. */
export function parseUid(status: string): number | undefined {
  const match = /^Uid:\t\d+\t(\d+)/m.exec(status);
  return match ? Number(match[1]) : undefined;
}

/** A thread has a folder in /proc too, though an unlisted one. */
export const isThread = (status: string, pid: number) => !status.includes(`\nTgid:\t${pid}\n`);

const CAP_NET_ADMIN = 1 << 12;

export const hasNetAdmin = (status: string) =>
  (parseInt(/^CapEff:\t\w*(\w{4})$/m.exec(status)?.[1] ?? '0', 16) & CAP_NET_ADMIN) !== 0;
