import { readFile, stat } from 'node:fs/promises';
import { isIP } from 'node:net';
import { normalizeAddress } from '@/lib/model/address';

export function parseLocalhost(text: string): string[] {
  const addresses = (text.match(/^.*localhost.*$/gim) ?? []).flatMap((line) => {
    const [address = '', ...names] = line.replace(/#.*/, '').trim().split(/\s+/);
    return isIP(address) && names.some((name) => /^localhost\.?$/i.test(name)) ? [normalizeAddress(address)] : [];
  });
  return [...new Set(addresses)];
}

/** What `localhost` is in the host's own hosts file, not the pod's. Unlike the rest it is on a disk, which may hang. */
export class HostsFile {
  private readonly path: string;
  private last?: { version: string; localhost: string[] };

  constructor(root: string) {
    this.path = `${root}/1/root/etc/hosts`;
  }

  async localhost(): Promise<string[]> {
    const { ino, ctimeMs, size } = await stat(this.path);
    const version = `${ino} ${ctimeMs} ${size}`;
    if (this.last?.version !== version) {
      this.last = { version, localhost: parseLocalhost(await readFile(this.path, 'utf8')) };
    }
    return this.last.localhost;
  }
}
