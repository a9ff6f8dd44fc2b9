import { opendirSync, readlinkSync } from 'node:fs';
import { isDenied, isGone } from './read';

const SOCKET = 'socket:[';

function readSocketInode(root: string, pid: number, fd: number): number | undefined {
  try {
    const target = readlinkSync(`${root}/${pid}/fd/${fd}`);
    return target.startsWith(SOCKET) ? Number(target.slice(SOCKET.length, -1)) : undefined;
  } catch (error) {
    if (isDenied(error)) throw error;
    // Closed meanwhile, or a file whose path the kernel cannot render: not a socket either way.
    return undefined;
  }
}

export function holdsSocket(root: string, pid: number, fd: number, inode: number): boolean {
  try {
    return readSocketInode(root, pid, fd) === inode;
  } catch {
    return false;
  }
}

/** Every descriptor of a process, with an inode if it is a socket. Throws if they may not be read. */
export function* readDescriptors(root: string, pid: number): Generator<{ fd: number; inode?: number }> {
  let folder;
  try {
    folder = opendirSync(`${root}/${pid}/fd`, { bufferSize: 128 });
    for (let entry; (entry = folder.readSync());) {
      const fd = Number(entry.name);
      yield { fd, inode: readSocketInode(root, pid, fd) };
    }
  } catch (error) {
    if (!isGone(error)) throw error;
  } finally {
    folder?.closeSync();
  }
}
