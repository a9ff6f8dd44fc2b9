import { readFile, stat } from 'node:fs/promises';
import { parseLocalhost } from '@/lib/linux/proc/hosts';
import type { Collector } from './collector';

/** From the host's own hosts file, not the pod's. It is on a disk, which may hang, so it is read asynchronously. */
export const localhost: Collector<'localhost'> = ({ root }) => {
  const path = `${root}/1/root/etc/hosts`;
  let last: { version: string; addresses: string[] } | undefined;
  return async () => {
    const { ino, ctimeMs, size } = await stat(path);
    const version = `${ino} ${ctimeMs} ${size}`;
    if (last?.version !== version) last = { version, addresses: parseLocalhost(await readFile(path, 'utf8')) };
    return last.addresses;
  };
};
