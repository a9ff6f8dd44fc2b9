import { normalizeAddress } from '@/lib/model/address';
import type { SocketRow } from './net-tcp';

const LISTENING = '10';

/** One row for each address of an endpoint. */
export function* parseSctpListeners(lines: Iterable<string>): Generator<SocketRow> {
  for (const line of lines) {
    const [endpoint, , , state, , port, , inode, ...addresses] = line.trim().split(/\s+/);
    if (!endpoint || endpoint === 'ENDPT') continue;
    if (!/^\d+ \d+$/.test(`${port} ${inode}`)) throw new Error(`a row has an unknown layout: ${line.slice(0, 80)}`);
    if (state !== LISTENING) continue;
    for (const address of addresses) {
      yield { protocol: 'sctp', address: normalizeAddress(address), port: Number(port), inode: Number(inode) };
    }
  }
}
