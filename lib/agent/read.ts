// Reads of /proc are synchronous: they come from memory, and the thread pool would triple their cost.
import { closeSync, openSync, readSync } from 'node:fs';

const chunk = Buffer.allocUnsafeSlow(16 * 1024);
const sizeAfter = (total: number) => Math.min(128 + Math.floor(total / 8), chunk.length);

export const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code;

/** The file is absent, or its process has exited. */
export const isGone = (error: unknown) => codeOf(error) === 'ENOENT' || codeOf(error) === 'ESRCH';
export const isDenied = (error: unknown) => codeOf(error) === 'EACCES' || codeOf(error) === 'EPERM';

export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** For a process's small files, read by the thousand: readFileSync allocates 64 KiB for each. */
export function readSmall(path: string): string {
  const fd = openSync(path, 'r');
  try {
    return chunk.toString('utf8', 0, readSync(fd, chunk, 0, chunk.length, null));
  } finally {
    closeSync(fd);
  }
}

/**
 * The kernel renders a table as it is read, so a reader that stops early saves its work too. Reads start at less than a
 * row and grow slowly, since to fill a page with IPv6 rows it may have to walk every IPv4 connection.
 */
export function* readLines(path: string): Generator<string> {
  const fd = openSync(path, 'r');
  try {
    let rest = '';
    for (let total = 0, size; (size = readSync(fd, chunk, 0, sizeAfter(total), null)) > 0; total += size) {
      const lines = (rest + chunk.toString('latin1', 0, size)).split('\n');
      rest = lines.pop()!;
      yield* lines;
    }
    if (rest) yield rest;
  } finally {
    closeSync(fd);
  }
}

/** For a table that the kernel has only with IPv6 or SCTP. */
export function* readLinesIfPresent(path: string): Generator<string> {
  try {
    yield* readLines(path);
  } catch (error) {
    if (!isGone(error)) throw error;
  }
}

/** The IPv4 table and the IPv6 one. */
export const readSocketTables = (root: string, protocol: 'tcp' | 'udp') => [
  readLines(`${root}/net/${protocol}`),
  readLinesIfPresent(`${root}/net/${protocol}6`),
];
