import { opendirSync, readlinkSync } from 'node:fs';
import { isDenied, isGone } from '@/lib/agent/read';
import { parseSocketLink } from '@/lib/linux/proc/fd';

function readSocketInode(link: string): number | undefined {
  try {
    return parseSocketLink(readlinkSync(link));
  } catch (error) {
    if (isDenied(error)) throw error;
    // Closed meanwhile, or a file whose path the kernel cannot render: not a socket either way.
    return undefined;
  }
}

export function holdsSocket(root: string, pid: number, fd: number, inode: number): boolean {
  try {
    return readSocketInode(`${root}/${pid}/fd/${fd}`) === inode;
  } catch {
    return false;
  }
}

/** Finds a process's sockets, pausing after each descriptor. Throws if they may not be read. */
export function* readDescriptors(
  root: string,
  pid: number,
  found: (fd: number, inode: number) => void,
): Generator<void> {
  const path = `${root}/${pid}/fd/`;
  let folder;
  try {
    folder = opendirSync(path, { bufferSize: 128 });
    for (let entry; (entry = folder.readSync());) {
      const inode = readSocketInode(path + entry.name);
      if (inode !== undefined) found(Number(entry.name), inode);
      yield;
    }
  } catch (error) {
    if (!isGone(error)) throw error;
  } finally {
    folder?.closeSync();
  }
}
