import { CONTAINER_INITS, masterOf } from '@/lib/agent/processes/processes';
import { parseCgroup } from '@/lib/linux/proc/cgroup';
import { MS_PER_TICK, parseBootTime, parseStat, type Stat } from '@/lib/linux/proc/stat';
import { parseUid } from '@/lib/linux/proc/status';
import { addTo } from '@/lib/model/group-by';
import { toTime } from '@/lib/model/primitives';
import type { Process } from '@/lib/model/socket-table';
import type { ScanReport } from './report';

/** The processes in a report, and the sockets that they hold. */
export class ReportedProcesses {
  /** Some are not shown: /proc hides them, or the script ran in a PID namespace of its own. */
  readonly hidden: boolean;
  /** Some process's descriptors may not be read, so a socket without a holder may yet have one. */
  readonly denied: boolean;
  private readonly stats = new Map<number, Stat>();
  private readonly described = new Map<number, Process>();
  private readonly holders = new Map<number, number[]>();

  constructor(private readonly report: ScanReport) {
    const bootTime = parseBootTime([`btime ${report.one('btime')}`]);
    const [exes, statuses, cgroups] = ['exe', 'status', 'cgroup'].map((tag) => report.keyed(tag));
    const gone = new Set(report.all('gone'));
    for (const [key, lines] of report.keyed('stat')) {
      const stat = parseStat(lines.join('\n'));
      if (!stat?.running || gone.has(key)) continue;
      const { pid, name, ppid, startTicks } = stat;
      this.stats.set(pid, stat);
      this.described.set(pid, {
        ...{ pid, name, ppid },
        exe: exes!.get(key)?.[0],
        uid: parseUid(statuses!.get(key)?.[0] ?? ''),
        startedAt: toTime(bootTime + startTicks * MS_PER_TICK),
        cgroup: parseCgroup(cgroups!.get(key)?.join('\n') ?? ''),
      });
    }
    for (const [pid, inodes] of report.keyed('holds')) {
      for (const inode of inodes) addTo(this.holders, Number(inode), Number(pid));
    }

    const self = parseStat(report.one('self') ?? '');
    const init = this.stats.get(1)?.name;
    const inContainer = self?.pid === 1 || init === 'pause' || (self?.ppid === 1 && CONTAINER_INITS.includes(init!));
    this.hidden = init === undefined || inContainer;
    this.denied = report.has('denied');
  }

  /** Undefined if it had holders, and they have all exited. */
  ownersOf(inode: number): Process[] | undefined {
    const pids = this.holders.get(inode) ?? [];
    const owners = this.describe(pids);
    return pids.length > 0 && owners.length === 0 ? undefined : owners;
  }

  /** The processes in the host's network namespace that have a name from the script's catalog. */
  named(): Process[] {
    return this.describe(this.report.all('instance').map(Number));
  }

  /** The processes with other names. The script does not look up their network namespace. */
  others(): Process[] {
    const looked = new Set([...this.report.all('instance'), ...this.report.all('elsewhere')].map(Number));
    return [...this.described.values()].filter(({ pid }) => !looked.has(pid));
  }

  isStopped(pid: number): boolean {
    return this.stats.get(pid)?.stopped ?? false;
  }

  masterOf(process: Process): Process {
    return masterOf(process, (pid) => this.described.get(pid));
  }

  private describe(pids: number[]): Process[] {
    return pids.toSorted((a, b) => a - b).flatMap((pid) => this.described.get(pid) ?? []);
  }
}
