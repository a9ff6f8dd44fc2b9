import type { Connection, Listing, Origin } from '@/lib/capture/capture';
import type { ToolRun } from '@/lib/capture/shell/command';
import { portKey } from '@/lib/model/port';
import type { Process, Socket } from '@/lib/model/socket-table';
import { completeProtocols } from './coverage';
import type { Row, SocketFormat } from './row';

/** The rows of one run of ss, netstat or lsof, as they come. */
export class SocketRows {
  /** Rows were left out, or could not be read. */
  incomplete = false;
  /** The file stops at the end of its last row, without a line break. */
  endsFile = false;
  private last?: Row;
  private withOwnerColumn = 0;
  private readonly listeners = new Map<string, Socket>();
  /** A busy process has many thousands of rows, which share one list. */
  private readonly ownerLists = new Map<string, Process[]>();
  private readonly sharers = new Map<Socket, Set<Process[]>>();
  private readonly connections: Connection[] = [];
  private readonly hints = new Set<Row['hint']>();

  constructor(
    readonly format: SocketFormat,
    private readonly origin: Origin,
    readonly run: ToolRun | undefined,
    private readonly header: boolean,
  ) {}

  add(row: Row) {
    const { hint, state, remote, protocol, address, port, inode, fullQueue, v6Only, owners: given } = (this.last = row);
    this.hints.add(hint);
    if (!row.lacksOwnerColumn) this.withOwnerColumn++;
    const key = given.map(({ pid, name, cgroup }) => `${pid} ${name} ${cgroup}`).join();
    const owners = this.ownerLists.get(key) ?? this.ownerLists.set(key, given).get(key)!;
    if (state !== 'listen') {
      this.connections.push({ protocol, address, port, owners, state, remote });
      return;
    }
    const identity = `${protocol} ${address} ${port} ${inode ?? key}`;
    const same = this.listeners.get(identity);
    if (!same)
      this.listeners.set(identity, {
        protocol,
        address,
        port,
        inode,
        owners,
        ...(fullQueue && { fullQueue }),
        ...(v6Only && { v6Only }),
      });
    // lsof gives a shared socket one row for each process.
    else if (inode) this.sharers.set(same, (this.sharers.get(same) ?? new Set([same.owners])).add(owners));
  }

  finish(): Listing {
    const {
      origin,
      run,
      header,
      connections,
      format: { tool },
    } = this;
    const listeners = [...this.listeners.values()];
    for (const [socket, lists] of this.sharers) socket.owners = [...lists].flat();
    // Since iproute2 4.15, `*` is a dual-stack socket. Before, it was IPv4's wildcard.
    const onIPv6 = new Set(listeners.filter(({ address }) => address === '::').map(portKey));
    const paired = listeners.some((socket) => socket.address === '*' && onIPv6.has(portKey(socket)));
    const star = paired || this.hints.has('old-ss') ? '0.0.0.0' : '::';
    // Where most rows have an owner's column, a last row that stops short of it was cut.
    const { last } = this;
    const mayBeKernel = tool === 'ss' && (last?.protocol === 'udp' || last?.state !== 'listen');
    const isCut = last?.lacksOwnerColumn && !mayBeKernel && this.withOwnerColumn >= Math.max(1, listeners.length / 2);
    // Where every TCP listener shows its process, a UDP socket without one is the kernel's.
    const tcp = listeners.filter(({ protocol }) => protocol === 'tcp');
    const ownersShown = tcp.length > 1 && tcp.every(({ owners }) => owners.length > 0);
    // Only where ss is seen to write a dual-stack socket as `*` does `[::]` mean IPv6 alone.
    if (tool === 'ss' && star === '::' && listeners.some(({ address }) => address === '*'))
      for (const socket of listeners) if (socket.address === '::') socket.v6Only = true;
    for (const socket of [...listeners, ...connections]) if (socket.address === '*') socket.address = star;
    for (const socket of listeners) if (ownersShown && socket.owners.length === 0) socket.kernel = true;

    const completeFor =
      this.incomplete || isCut ? [] : completeProtocols({ tool, run, header, root: this.hints.has('root'), listeners });
    const filterPorts = run?.numbers.filter((number) =>
      [...listeners, ...connections].some(({ port }) => port === number),
    );
    const lastOwner = this.endsFile && tool === 'netstat' ? last?.owners[0] : undefined;
    return { origin, tool, listeners, connections, completeFor, filterPorts, lastOwner };
  }
}
