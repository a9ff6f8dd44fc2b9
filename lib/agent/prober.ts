import type { Probe } from '@/lib/model/socket-table';
import { probe } from './probe';
import type { ProbeTarget } from './probe-targets';

/** A hanging health port must not hold up the news of a listener. Its result goes with a later scan. */
const PATIENCE_MS = 400;

type Slot = { result?: Probe; pending?: Promise<void> };

/** Probes each target once a scan, never twice at once, and gives the latest results. */
export class Prober {
  private slots?: Map<string, Slot>;

  async results(targets: ProbeTarget[]): Promise<Probe[]> {
    const before = this.slots;
    this.slots = new Map();
    for (const target of targets) {
      const key = `${target.inode} ${target.addresses} ${target.port} ${target.path}`;
      const slot = before?.get(key) ?? {};
      slot.pending ??= probe(target).then((result) => void Object.assign(slot, { result, pending: undefined }));
      this.slots.set(key, slot);
    }

    const slots = [...this.slots.values()];
    let timer;
    await new Promise((resolve, reject) => {
      Promise.all(slots.map(({ pending }) => pending)).then(resolve, reject);
      // The first report waits for all, so that it is whole.
      if (before) timer = setTimeout(resolve, PATIENCE_MS);
    });
    clearTimeout(timer);
    return slots.flatMap(({ result }) => result ?? []);
  }
}
