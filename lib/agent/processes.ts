import { readdirSync, readlinkSync } from 'node:fs';
import type { Process } from '@/lib/model/socket-table';
import { readCgroup } from './proc/cgroup';
import { isDenied, isGone } from './proc/read';
import { MS_PER_TICK, readBootTime, readStat, type Stat } from './proc/stat';
import { readUid } from './proc/status';

/** A new process often execs or renames itself, so it is read in each of its first scans. */
const YOUNG_SCANS = 3;
/** The others take turns. */
const REREADS_PER_SCAN = 150;

export type KnownProcess = Stat & { firstScan: number };

/** The machine's processes, kept current at a cost that hardly grows with their number. */
export class Processes {
  /** Counts from 1. */
  scan = 0;
  /** Some processes are not shown to this user, as when /proc is mounted with hidepid. */
  hidden = false;
  private readonly known = new Map<number, KnownProcess>();
  private readonly described = new Map<number, Process | undefined>();
  private turn = 0;
  private bootTime?: number;

  constructor(private readonly root: string) {}

  refresh() {
    this.scan++;
    this.hidden = false;
    this.described.clear();
    const pids = new Set(readdirSync(this.root).map(Number).filter(Number.isInteger));
    for (const pid of this.known.keys()) if (!pids.has(pid)) this.known.delete(pid);

    const turns = Math.ceil(pids.size / REREADS_PER_SCAN);
    this.turn = (this.turn + 1) % turns;
    let index = 0;
    for (const pid of pids) {
      const known = this.known.get(pid);
      const young = !known || (known.firstScan > 1 && this.scan - known.firstScan < YOUNG_SCANS);
      if (index++ % turns === this.turn || young) this.reread(pid);
    }
    if (!this.known.has(1)) this.hidden = true;
  }

  get(pid: number): KnownProcess | undefined {
    return this.known.get(pid);
  }

  running(): KnownProcess[] {
    return [...this.known.values()].filter(({ running }) => running);
  }

  /** The process as it is in this scan, or undefined if it has exited. Details that need privilege are left out. */
  describe(pid: number): Process | undefined {
    if (!this.described.has(pid)) this.described.set(pid, this.readDetails(pid));
    return this.described.get(pid);
  }

  private readDetails(pid: number): Process | undefined {
    const exe = ifReadable(() => readlinkSync(`${this.root}/${pid}/exe`));
    const uid = ifReadable(() => readUid(this.root, pid));
    const cgroup = ifReadable(() => readCgroup(this.root, pid));
    // Last, so that a process that exits meanwhile is absent rather than half described.
    const stat = this.reread(pid);
    if (!stat?.running) return undefined;
    // Read once: the kernel's boot time moves whenever the clock is stepped.
    this.bootTime ??= readBootTime(this.root);
    const startedAt = new Date(this.bootTime + stat.startTicks * MS_PER_TICK).toISOString();
    return { pid, name: stat.name, ppid: stat.ppid, exe, uid, startedAt, cgroup };
  }

  private reread(pid: number): KnownProcess | undefined {
    let stat;
    try {
      stat = readStat(this.root, pid);
    } catch (error) {
      if (isDenied(error)) this.hidden = true;
      else if (!isGone(error)) throw error;
    }
    if (!stat) return void this.known.delete(pid);
    const before = this.known.get(pid);
    if (before?.startTicks === stat.startTicks) return Object.assign(before, stat);
    const process = { ...stat, firstScan: this.scan };
    this.known.set(pid, process);
    return process;
  }
}

function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
