import type { ProcessList } from '@/lib/capture/capture';
import type { Catalog } from '@/lib/catalog/catalog';
import type { Process } from '@/lib/model/socket-table';

/** Each tool cuts a name at its own length, so the longest is kept. */
function combine(known: Process | undefined, seen: Process): Process {
  if (!known) return seen;
  const fuller = seen.name.startsWith(known.name) || known.name === 'hyperkube';
  return {
    ...known,
    name: fuller ? seen.name : known.name,
    ppid: seen.ppid ?? known.ppid,
    uid: seen.uid ?? known.uid,
    cgroup: known.cgroup ?? seen.cgroup,
  };
}

/** A later list that shows a program, or shows everything, replaces what earlier lists said of it. */
function running(lists: ProcessList[]): Process[] {
  const byName = new Map<string, { list: ProcessList; processes: Process[] }>();
  for (const list of lists) {
    if (list.complete) byName.clear();
    for (const process of list.processes) {
      const entry = byName.get(process.name);
      if (entry?.list === list) entry.processes.push(process);
      else byName.set(process.name, { list, processes: [process] });
    }
  }
  return [...byName.values()].flatMap(({ processes }) => processes);
}

/** Joins what socket listings and process lists say of each pid. Only catalog components are instances. */
export function mergeProcesses(owners: Set<Process[]>, lists: ProcessList[], gone: Set<number>, catalog: Catalog) {
  const listed = running(lists);
  const byPid = new Map<number, Process>();
  for (const process of [...owners, listed].flat()) byPid.set(process.pid, combine(byPid.get(process.pid), process));
  // `ps aux` after `ps -ef` lists the same processes without their parents.
  for (const { pid, name, ppid } of lists.flatMap(({ processes }) => processes)) {
    const known = byPid.get(pid);
    if (ppid !== undefined && known?.name === name && known.ppid === undefined) byPid.set(pid, { ...known, ppid });
  }
  const pids = new Set(listed.map(({ pid }) => pid));
  const full = new Map([...owners].map((list) => [list, list.map(({ pid }) => byPid.get(pid)!)]));
  return {
    /** A later list lacks an instance that an earlier one has. */
    lostInstance: lists.some(({ processes }) =>
      processes.some((each) => !pids.has(each.pid) && catalog.identify(each)),
    ),
    inFull: (list: Process[]) => full.get(list)!,
    instances: [...pids]
      .map((pid) => byPid.get(pid)!)
      .filter((process) => !gone.has(process.pid) && catalog.identify(process)),
  };
}
