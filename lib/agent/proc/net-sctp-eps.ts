import { normalizeAddress } from '@/lib/model/address';
import type { SocketRow } from './net-tcp';
import { readLinesIfPresent } from './read';

const LISTENING = '10';

/** One row for each address of an endpoint. Without the kernel module there is no file, and no SCTP socket. */
export function* readSctpListeners(root: string): Generator<SocketRow> {
  for (const line of readLinesIfPresent(`${root}/net/sctp/eps`)) {
    const [endpoint, , , state, , port, , inode, ...addresses] = line.trim().split(/\s+/);
    if (endpoint === 'ENDPT') continue;
    if (!/^\d+ \d+$/.test(`${port} ${inode}`)) throw new Error(`a row has an unknown layout: ${line.slice(0, 80)}`);
    if (state !== LISTENING) continue;
    for (const address of addresses) {
      yield { protocol: 'sctp', address: normalizeAddress(address), port: Number(port), inode: Number(inode) };
    }
  }
}
