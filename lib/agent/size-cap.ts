import type { Process, Socket, SocketTableSpec } from '@/lib/model/socket-table';
import { splitWorkers } from './processes/workers';

/** A third of what etcd accepts. */
export const MAX_BYTES = 512 * 1024;
const PROCESS_LIMITS = [512, 64, 16, 4];

const bytesOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value));
const countOwners = (sockets: Socket[]) => sockets.reduce((sum, { owners }) => sum + owners.length, 0);

function keep(processes: Process[], limit: number): Process[] {
  if (processes.length <= limit) return processes;
  const { leaders, workers } = splitWorkers(processes);
  return [...leaders, ...workers].slice(0, limit).sort((a, b) => a.pid - b.pid);
}

/** The limit holds for each program, so that a thousand of one cannot hide another. */
function keepOfEach(instances: Process[], limit: number): Process[] {
  const names = [...new Set(instances.map(({ name }) => name))];
  const named = (name: string) => instances.filter((instance) => instance.name === name);
  return names.flatMap((name) => keep(named(name), limit)).sort((a, b) => a.pid - b.pid);
}

/** Cuts workers first, then listeners from the end of the list, and counts both. */
export function capSize(whole: SocketTableSpec): SocketTableSpec {
  const fit = (limit: number, count: number): SocketTableSpec => {
    const trim = <T extends Socket>(socket: T) => ({ ...socket, owners: keep(socket.owners, limit) });
    const kept = whole.listeners.slice(0, count);
    const listeners = kept.map(trim);
    const instances = whole.instances && keepOfEach(whole.instances, limit);
    const counts = Object.entries({
      listeners: (whole.omitted?.listeners ?? 0) + whole.listeners.length - count,
      owners: countOwners(kept) - countOwners(listeners),
      instances: (whole.instances?.length ?? 0) - (instances?.length ?? 0),
    }).filter(([, omitted]) => omitted > 0);
    const omitted = counts.length > 0 ? Object.fromEntries(counts) : undefined;
    return {
      ...whole,
      listeners,
      instances,
      outbound: whole.outbound?.map(trim),
      bound: whole.bound?.map(trim),
      omitted,
    };
  };

  let count = whole.listeners.length;
  for (let step = 0; ; step++) {
    if (step >= PROCESS_LIMITS.length) count = Math.floor(count * 0.8);
    const limit = PROCESS_LIMITS[step] ?? PROCESS_LIMITS.at(-1)!;
    const spec = fit(limit, count);
    // An owner takes at least 64 bytes, which rules out a huge table without rendering it.
    if (count === 0 || (countOwners(spec.listeners) * 64 <= MAX_BYTES && bytesOf(spec) <= MAX_BYTES)) return spec;
  }
}
