import { readdirSync, readlinkSync } from 'node:fs';
import { ifReadable, isDenied, isGone, readLines, readSmall } from '@/lib/agent/read';
import { parseCgroup } from '@/lib/linux/proc/cgroup';
import { MS_PER_TICK, parseBootTime, parseStat, type Stat } from '@/lib/linux/proc/stat';
import { parseUid } from '@/lib/linux/proc/status';
import type { Process } from '@/lib/model/socket-table';
import { NewPids } from './new-pids';

/** A new process often execs or renames itself, so it is read in each of its first scans. */
const YOUNG_SCANS = 3;
/** Older processes are reread in rotation, this many a scan. */
const REREADS_PER_SCAN = 150;
/** Listing all of /proc finds a process that took its pid out of order, as one restored from a checkpoint does. */
const SCANS_PER_LISTING = 12;
export const CONTAINER_INITS = ['tini', 'docker-init', 'dumb-init', 'catatonit', 'podman-init', 'sh', 'bash'];

type KnownProcess = Stat & { firstScan: number };

/** The machine's processes, kept current at a cost that hardly grows with their number. One may linger after its exit. */
export class Processes {
  /** Counts from 1. */
  scan = 0;
  /** Some processes are not shown to this user, as when /proc is mounted with hidepid. */
  hidden = false;
  /** The running processes that this scan is the first to see. */
  started: number[] = [];
  /** The running processes whose names are wanted. */
  readonly wanted = new Set<number>();
  private readonly known = new Map<number, KnownProcess>();
  private readonly described = new Map<number, Process | undefined>();
  private readonly newPids: NewPids;
  private young: number[][] = [];
  private turns = this.known.keys();
  private bootTime?: number;

  constructor(
    private readonly root: string,
    private readonly isWanted: (name: string) => boolean = () => false,
  ) {
    this.newPids = new NewPids(root);
  }

  refresh() {
    const listingDue = this.hidden || this.scan % SCANS_PER_LISTING === 0;
    this.scan++;
    this.hidden = false;
    this.started = [];
    // Trying a pid costs about as much as listing two.
    const found = this.newPids.find(listingDue ? -1 : this.known.size / 2) ?? this.list();
    for (const pid of new Set([...found, ...this.young.flat(), ...this.nextTurn()])) {
      this.invalidate(pid);
      this.reread(pid);
    }
    if (this.scan > 1) this.young = [this.started, ...this.young].slice(0, YOUNG_SCANS - 1);

    const parents = new Set([...this.described.values()].map((details) => details?.ppid));
    const exited = new Set([...parents].filter((ppid) => ppid && !this.reread(ppid)?.running));
    for (const [pid, details] of this.described) if (!details || exited.has(details.ppid)) this.invalidate(pid);
    if (!this.known.has(1)) this.hidden = true;
  }

  get(pid: number): KnownProcess | undefined {
    return this.known.get(pid);
  }

  running(): KnownProcess[] {
    return [...this.known.values()].filter(({ running }) => running);
  }

  /** Whether the agent sees only its own container. A node that is itself a container has one of CONTAINER_INITS too, but not as the agent's parent. */
  inOwnContainer(): boolean {
    const init = this.get(1)?.name ?? '';
    const startedByInit = this.get(process.pid)?.ppid === 1;
    return process.pid === 1 || init === 'pause' || (startedByInit && CONTAINER_INITS.includes(init));
  }

  /** Drops what `describe` has cached. Otherwise that lasts until the process is reread, or its parent exits. */
  invalidate(pid: number) {
    this.described.delete(pid);
  }

  /** Undefined if the process has exited. Details that need privilege are left out. */
  describe(pid: number): Process | undefined {
    if (!this.described.has(pid)) this.described.set(pid, this.readDetails(pid));
    return this.described.get(pid);
  }

  masterOf(process: Process): Process {
    return masterOf(process, (pid) => this.describe(pid));
  }

  /** Right now, by a signal or a debugger. */
  isStopped(pid: number): boolean {
    return this.reread(pid)?.stopped ?? false;
  }

  /** Forgets the processes that are gone, and gives the unknown ones. */
  private list(): number[] {
    const pids = new Set(readdirSync(this.root).map(Number).filter(Number.isInteger));
    for (const pid of this.known.keys()) if (!pids.delete(pid)) this.forget(pid);
    return [...pids];
  }

  private nextTurn(): number[] {
    const pids = [];
    while (pids.length < Math.min(REREADS_PER_SCAN, this.known.size)) {
      const next = this.turns.next();
      if (next.done) this.turns = this.known.keys();
      else pids.push(next.value);
    }
    return pids;
  }

  private forget(pid: number): undefined {
    for (const index of [this.known, this.described, this.wanted]) index.delete(pid);
  }

  private readDetails(pid: number): Process | undefined {
    const exe = ifReadable(() => readlinkSync(`${this.root}/${pid}/exe`));
    const uid = ifReadable(() => parseUid(readSmall(`${this.root}/${pid}/status`)));
    const cgroup = ifReadable(() => parseCgroup(readSmall(`${this.root}/${pid}/cgroup`)));
    // Last, so that a process that exits meanwhile is absent rather than half described.
    const stat = this.reread(pid);
    if (!stat?.running) return undefined;
    // Read once: the kernel's boot time moves whenever the clock is stepped.
    this.bootTime ??= parseBootTime(readLines(`${this.root}/stat`));
    const startedAt = new Date(this.bootTime + stat.startTicks * MS_PER_TICK).toISOString();
    return { pid, name: stat.name, ppid: stat.ppid, exe, uid, startedAt, cgroup };
  }

  private reread(pid: number): KnownProcess | undefined {
    let stat;
    try {
      stat = parseStat(readSmall(`${this.root}/${pid}/stat`));
    } catch (error) {
      if (isDenied(error)) this.hidden = true;
      else if (!isGone(error)) throw error;
    }
    if (!stat) return this.forget(pid);
    if (stat.running && this.isWanted(stat.name)) this.wanted.add(pid);
    else this.wanted.delete(pid);
    const before = this.known.get(pid);
    if (before?.startTicks === stat.startTicks) return Object.assign(before, stat);
    const process = { ...stat, firstScan: this.scan };
    if (stat.running) this.started.push(pid);
    this.known.set(pid, process);
    return process;
  }
}

/** Its oldest ancestor in an unbroken line that runs the same executable, or itself. */
export function masterOf(process: Process, describe: (pid: number) => Process | undefined): Process {
  const program = ({ exe, name }: Process) => exe?.replace(/ \(deleted\)$/, '') ?? name;
  const parent = process.ppid ? describe(process.ppid) : undefined;
  // An ancestor is older, unless its pid has been reused.
  const isMaster = parent && program(parent) === program(process) && parent.startedAt! <= process.startedAt!;
  return isMaster ? masterOf(parent, describe) : process;
}
