import type { SocketTableSpec } from '@/lib/model/socket-table';
import { splitWorkers } from './processes/workers';

/** Scans for which a pool of workers must stay the same before its members are worth a write. */
const STEADY_SCANS = 6;

/** The table without what churns on a healthy node: workers, and the number of entries that were cut. */
function withoutChurn({ listeners, instances = [], bound, omitted, ...rest }: SocketTableSpec): string {
  return JSON.stringify({
    ...rest,
    sockets: [listeners, bound].map((sockets) =>
      sockets?.map((socket) => ({ ...socket, owners: splitWorkers(socket.owners).leaders })),
    ),
    // A child of another name is a component in its own right, as containerd is under k3s.
    instances: instances.filter(
      ({ ppid, name }) => !instances.some((other) => other.pid === ppid && other.name === name),
    ),
    cut: Boolean(omitted?.listeners),
  });
}

/** Decides when a scan is worth a write: at once for most changes, and for one among workers only when it has settled. */
export class SteadyTable {
  private current?: { spec: SocketTableSpec; whole: string; stable: string };
  private candidate = { whole: '', scans: 0 };

  /** Returns the very same object for as long as nothing is worth a write. */
  offer(spec: SocketTableSpec): SocketTableSpec {
    const whole = JSON.stringify(spec);
    this.candidate = { whole, scans: whole === this.candidate.whole ? this.candidate.scans + 1 : 1 };
    if (whole === this.current?.whole) return this.current.spec;
    const next = { spec, whole, stable: withoutChurn(spec) };
    if (next.stable !== this.current?.stable || this.candidate.scans >= STEADY_SCANS) this.current = next;
    return this.current.spec;
  }
}
