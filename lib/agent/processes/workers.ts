import type { Process } from '@/lib/model/socket-table';

/** Splits off the processes that one of the others forked. Init is no such parent: it hands sockets to services. */
export function splitWorkers(processes: Process[]): { leaders: Process[]; workers: Process[] } {
  const byPid = new Map(processes.map((process) => [process.pid, process]));
  const isWorker = ({ ppid = 0, name, cgroup }: Process) => {
    const parent = byPid.get(ppid);
    return parent !== undefined && parent.cgroup === cgroup && (ppid !== 1 || parent.name === name);
  };
  return { leaders: processes.filter((process) => !isWorker(process)), workers: processes.filter(isWorker) };
}
