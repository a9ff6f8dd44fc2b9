import type { RunProgram } from '@/lib/agent/run-program';
import { parseSsRow } from '@/lib/linux/ss';
import { portKey } from '@/lib/model/port';
import type { Socket } from '@/lib/model/socket-table';

/** Whether `::` sockets are IPv6-only, which /proc does not tell. That is fixed at the bind, so `ss` runs only for new ones. */
export class V6Only {
  private known = new Map<number | undefined, boolean | undefined>();
  private failure?: unknown;

  constructor(private readonly run: RunProgram) {}

  /** Sets `v6Only`. Throws if `ss` could not tell. */
  async mark(listeners: Socket[]) {
    const sockets = listeners.filter(({ address, protocol }) => address === '::' && protocol !== 'sctp');
    const added = sockets.filter(({ inode }) => !this.known.has(inode));
    const found = new Map<string, Set<boolean | undefined>>();
    if (added.length > 0 || sockets.length === 0) this.failure = undefined;
    for (const protocol of new Set(added.map((socket) => socket.protocol))) {
      const ports = added.map(({ port }) => port);
      const filter = `sport >= :${Math.min(...ports)} and sport <= :${Math.max(...ports)}`;
      const text = await this.run(['ss', '-Hln6', `--${protocol}`, filter]).catch(
        (error) => void (this.failure = error),
      );
      for (const row of (text ?? '').split('\n').map(parseSsRow)) {
        const key = row?.address === '::' && portKey({ protocol, port: row.port });
        if (key) found.set(key, new Set(found.get(key)).add(row.v6Only));
      }
    }

    for (const socket of sockets) {
      // Rows are matched by port, so sockets that share one and differ stay unknown.
      const [only, other] = found.get(portKey(socket)) ?? [];
      socket.v6Only = this.known.get(socket.inode) ?? (other === undefined ? only : undefined);
    }
    this.known = new Map(sockets.map(({ inode, v6Only }) => [inode, v6Only]));
    if (this.failure) throw this.failure;
  }
}
