import type { Connection, Listing, Place } from '@/lib/capture/capture';
import type { Run } from '@/lib/capture/shell/command';
import type { Socket } from '@/lib/model/socket-table';
import { provenProtocols } from './coverage';
import type { Row, SocketFormat } from './row';

/** The rows of one run of ss, netstat or lsof, as they come. */
export class SocketRows {
  /** Rows were left out, or could not be read. */
  damaged = false;
  private readonly listeners = new Map<string, { socket: Socket; pids: Set<number> }>();
  private readonly connections: Connection[] = [];
  private readonly hints = new Set<Row['hint']>();

  constructor(
    readonly format: SocketFormat,
    private readonly place: Place,
    readonly run: Run | undefined,
    private readonly header: boolean,
  ) {}

  add({ hint, state, remote, ...socket }: Row) {
    this.hints.add(hint);
    if (state !== 'listen') {
      this.connections.push({ ...socket, state, remote });
      return;
    }
    // lsof gives a shared socket one row for each process.
    const pids = socket.owners.map(({ pid }) => pid);
    const key = `${socket.protocol} ${socket.address} ${socket.port} ${socket.inode ?? `pids ${pids}`}`;
    const same = this.listeners.get(key);
    if (!same) this.listeners.set(key, { socket, pids: new Set(pids) });
    for (const owner of socket.owners) {
      if (!same || same.pids.has(owner.pid)) continue;
      same.pids.add(owner.pid);
      same.socket.owners.push(owner);
    }
  }

  finish(): Listing {
    const {
      place,
      run,
      header,
      connections,
      format: { tool },
    } = this;
    const listeners = Array.from(this.listeners.values(), ({ socket }) => socket);
    // Since iproute2 4.15, `*` is a dual-stack socket. Before, it was IPv4's wildcard.
    const star = this.hints.has('old-ss') ? '0.0.0.0' : '::';
    // Where every TCP listener shows its process, a UDP socket without one is the kernel's.
    const tcp = listeners.filter(({ protocol }) => protocol === 'tcp');
    const ownersShown = tcp.length > 1 && tcp.every(({ owners }) => owners.length > 0);
    for (const socket of [...listeners, ...connections]) if (socket.address === '*') socket.address = star;
    for (const socket of listeners) if (ownersShown && socket.owners.length === 0) socket.kernel = true;

    const proves = this.damaged ? [] : provenProtocols({ tool, run, header, root: this.hints.has('root'), listeners });
    return { place, tool, listeners, connections, proves };
  }
}
