import type { Collector } from '@/lib/agent/collectors/collector';
import type { Probe } from '@/lib/model/socket-table';
import { probe } from './probe';
import { probeTargets, type ProbeTarget } from './probe-targets';

/** A hanging health port must not hold up the rest of a scan. Its result goes with a later scan. */
const MAX_WAIT_MS = 400;
/** A handshake costs as much as several plain probes. */
const SCANS_PER_PASSING_TLS = 3;

type Slot = { result?: Probe; pending?: Promise<void>; skipped?: number };

function isDue(slot: Slot, { tls }: ProbeTarget): boolean {
  const passing = slot.result?.status === 200 && !slot.result.error;
  slot.skipped = tls && passing ? ((slot.skipped ?? 0) + 1) % SCANS_PER_PASSING_TLS : 0;
  return slot.skipped === 0;
}

/** Probes each target that is due, never twice at once, and gives the latest results. */
export class Prober {
  private slots?: Map<string, Slot>;

  async results(targets: ProbeTarget[]): Promise<Probe[]> {
    const before = this.slots;
    this.slots = new Map();
    for (const target of targets) {
      const key = `${target.inode} ${target.addresses} ${target.port} ${target.path}`;
      const slot = before?.get(key) ?? {};
      if (!slot.pending && isDue(slot, target)) {
        slot.pending = probe(target).then((result) => void Object.assign(slot, { result, pending: undefined }));
      }
      this.slots.set(key, slot);
    }

    const slots = [...this.slots.values()];
    let timer;
    await new Promise((resolve, reject) => {
      Promise.all(slots.map(({ pending }) => pending)).then(resolve, reject);
      // The first report waits for all, so that it is whole.
      if (before) timer = setTimeout(resolve, MAX_WAIT_MS);
    });
    clearTimeout(timer);
    return slots.flatMap(({ result }) => result ?? []);
  }
}

export const probes: Collector<'probes'> = (host) => {
  const prober = new Prober();
  return ({ spec: { listeners, addresses = [] }, running }) =>
    prober.results(probeTargets({ listeners, running, addresses }, host.catalog));
};
