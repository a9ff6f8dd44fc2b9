import { setImmediate } from 'node:timers/promises';
import { isDenied } from '@/lib/agent/read';
import type { Process } from '@/lib/model/socket-table';
import { holdsSocket, readDescriptors } from './descriptors';
import type { Processes } from './processes';

/** Descriptors read in one go. */
const BATCH = 2000;
const SWEPT_PER_SCAN = 200;
/** A server opens its listeners before its connections, and a fork inherits them under the same numbers. */
const FIRST_DESCRIPTORS = 64;

/**
 * Which processes hold which sockets. Reading every descriptor of a large node takes seconds, so each scan checks the
 * known descriptors, reads the first ones of new processes, and looks for a new socket in the newest processes first.
 * A slow sweep finds what none of these can: a socket passed to an unrelated process that is old or has many open.
 */
export class SocketOwners {
  /** By inode, then by pid: the descriptor. */
  private readonly sockets = new Map<number, Map<number, number>>();
  private readonly denied = new Set<number>();
  private sweep?: Generator<void>;
  private searched = new Set<number>();
  private steps = 0;
  private readonly root: string;
  private readonly processes: Processes;

  constructor({ root, processes, signal }: { root: string; processes: Processes; signal?: AbortSignal }) {
    this.root = root;
    this.processes = processes;
    // The sweep keeps a folder open between scans.
    signal?.addEventListener('abort', () => this.sweep?.return(undefined));
  }

  /** Some process's descriptors may not be read, so a socket without a holder may yet have one. */
  get incomplete(): boolean {
    return this.denied.size > 0;
  }

  of(inode: number): number[] {
    return [...(this.sockets.get(inode)?.keys() ?? [])];
  }

  describe(inode: number): Process[] {
    const pids = this.of(inode).sort((a, b) => a - b);
    return pids.flatMap((pid) => this.processes.describe(pid) ?? []);
  }

  /** It had holders, and none has it any longer. */
  released(inode: number): boolean {
    const holders = [...(this.sockets.get(inode) ?? [])];
    return holders.length > 0 && !holders.some(([pid, fd]) => holdsSocket(this.root, pid, fd, inode));
  }

  /** Follows these sockets and no others. Returns those for which a search of every process has just found nobody. */
  async update(inodes: Set<number>): Promise<number[]> {
    this.searched = new Set();
    for (const pid of this.denied) if (!this.processes.get(pid)?.running) this.denied.delete(pid);
    for (const inode of this.sockets.keys()) if (!inodes.has(inode)) this.sockets.delete(inode);
    if (inodes.size === 0) return [];
    const { changed, recheck } = this.verify(inodes);

    for (const pid of recheck) await this.search(pid);
    const { started } = this.processes;
    for (const pid of started) await this.search(pid, FIRST_DESCRIPTORS);
    if (!this.heldAmongFirst()) for (const pid of started) await this.search(pid);

    const unheld = await this.searchUntilHeld(changed);
    await this.searchFamilies(changed);
    if (this.processes.scan > 1) this.continueSweep();
    return unheld;
  }

  /** Finds the sockets that are new or lost a holder, and the processes that may have moved one to another number. */
  private verify(inodes: Set<number>) {
    const changed = new Set<number>();
    const recheck = new Set<number>();
    for (const inode of inodes) {
      const holders = this.sockets.get(inode) ?? new Map<number, number>();
      if (!this.sockets.has(inode)) changed.add(inode);
      this.sockets.set(inode, holders);
      for (const [pid, fd] of holders) {
        if (holdsSocket(this.root, pid, fd, inode)) continue;
        holders.delete(pid);
        recheck.add(pid);
        if (holders.size === 0) changed.add(inode);
      }
    }
    return { changed, recheck };
  }

  /** Whether every socket has a holder, under numbers that a search of the first descriptors finds in a fork too. */
  private heldAmongFirst(): boolean {
    const isFirst = (fd: number) => fd < FIRST_DESCRIPTORS;
    return [...this.sockets.values()].every((holders) => [...holders.values()].some(isFirst));
  }

  private async searchUntilHeld(inodes: Set<number>): Promise<number[]> {
    let unheld = [...inodes];
    if (unheld.length === 0) return unheld;
    const newestFirst = this.processes.running().sort((a, b) => b.startTicks - a.startTicks);
    for (const { pid } of newestFirst) {
      await this.search(pid);
      unheld = unheld.filter((inode) => this.sockets.get(inode)!.size === 0);
      if (unheld.length === 0) break;
    }
    return unheld;
  }

  /** A socket is shared by forking, so a holder's parent and children may hold it too, and theirs in turn. */
  private async searchFamilies(inodes: Set<number>) {
    for (let size = -1; inodes.size > 0 && size !== this.searched.size;) {
      size = this.searched.size;
      const holders = new Set([...inodes].flatMap((inode) => this.of(inode)));
      const parents = new Set([...holders].map((pid) => this.processes.get(pid)?.ppid));
      for (const { pid, ppid } of this.processes.running()) {
        // Init is the parent of every service, and holds the sockets of those that it activates.
        if (parents.has(pid) || (ppid !== 1 && holders.has(ppid))) await this.search(pid);
      }
    }
  }

  /** A process counts as searched once all its descriptors have been read. */
  private async search(pid: number, most = Infinity) {
    if (this.searched.has(pid)) return;
    this.processes.invalidate(pid);
    const reading = this.read(pid);
    for (let count = 0; !reading.next().done; count++) {
      if (count > most) return void reading.return(undefined);
      if (++this.steps % BATCH === 0) await setImmediate();
    }
    this.searched.add(pid);
  }

  private continueSweep() {
    this.sweep ??= this.readAll();
    for (let count = 0; this.sweep && count < SWEPT_PER_SCAN; count++)
      if (this.sweep.next().done) this.sweep = undefined;
  }

  private *readAll() {
    for (const { pid } of this.processes.running()) yield* this.read(pid);
  }

  /** Pauses after each step of work. */
  private *read(pid: number): Generator<void> {
    yield;
    try {
      yield* readDescriptors(this.root, pid, (fd, inode) => this.sockets.get(inode)?.set(pid, fd));
      this.denied.delete(pid);
    } catch (error) {
      if (!isDenied(error)) throw error;
      if (this.denied.has(pid)) return;
      // The kernel also denies a process that is exiting.
      this.processes.invalidate(pid);
      if (this.processes.describe(pid)) this.denied.add(pid);
    }
  }
}
