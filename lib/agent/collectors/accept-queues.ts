import { isQueueFull, parseSsRow } from '@/lib/linux/ss';
import type { Socket } from '@/lib/model/socket-table';
import type { Host } from './collector';

/** A full queue counts as stalled once it has taken no new connection for this long. */
const STALL_MS = 10_000;
/** The wait before `ss` is run for a queue again, since each run makes the kernel walk every connection. */
const RECHECK_MS = 30_000;
const LOOKS_PER_SCAN = 2;

type Queue = {
  length: number;
  lookAt: number;
  limit?: number;
  peers?: Set<string>;
  stalled?: boolean;
  failure?: unknown;
};

/**
 * Finds listeners that have stopped accepting. /proc gives a queue's length for free, and only one that is the same in two
 * scans is looked at with `ss`. An overloaded server's queue is full at every look too, but it has new connections.
 */
export class AcceptQueues {
  private queues = new Map<number, Queue>();

  constructor(private readonly host: Host) {}

  /** Sets `fullQueue`. `lengths` has the queues that are not empty, by inode. Throws if `ss` could not tell. */
  async mark(listeners: Socket[], lengths: Map<number, number>) {
    const before = this.queues;
    const now = performance.now();
    this.queues = new Map();
    let looks = 0;
    for (const socket of listeners) {
      const length = lengths.get(socket.inode!);
      if (!length) continue;
      const known = before.get(socket.inode!);
      const queue: Queue = known?.length === length ? known : { length, lookAt: Math.max(now, known?.lookAt ?? 0) };
      this.queues.set(socket.inode!, queue);
      const stopped = socket.owners.length > 0 && socket.owners.every(({ pid }) => this.host.processes.isStopped(pid));
      if ((queue === known || stopped) && now >= queue.lookAt && looks++ < LOOKS_PER_SCAN)
        await this.look(socket, queue, stopped);
      if (queue.limit !== undefined && (queue.stalled || stopped)) {
        socket.fullQueue = { length, limit: queue.limit, stopped: stopped || undefined };
      }
    }
    for (const { failure } of this.queues.values()) if (failure) throw failure;
  }

  private async look({ address, port }: Socket, queue: Queue, stopped: boolean) {
    const list = async (...flags: string[]) =>
      (await this.host.run(['ss', '-Hnt', ...flags, `sport = :${port}`]))
        .split('\n')
        .flatMap((line) => parseSsRow(line) ?? []);
    const earlier = queue.peers;
    queue.failure = queue.peers = undefined;
    try {
      queue.limit = (await list('-l')).find(
        (row) => row.address === address && row.recvQ === queue.length && isQueueFull(row),
      )?.sendQ;
      // Without a state, ss lists the connections that are queued or accepted, and not those still in their handshake.
      if (queue.limit !== undefined && !stopped) queue.peers = new Set((await list()).map(({ peer }) => peer));
    } catch (error) {
      queue.failure = error;
    }
    const unchanged = earlier && queue.peers && [...queue.peers].every((peer) => earlier.has(peer));
    queue.stalled = Boolean(unchanged);
    queue.lookAt = performance.now() + (earlier && queue.peers ? RECHECK_MS : STALL_MS);
  }
}
