import type { Service } from '@/lib/model/objects';
import type { LiveState, Recorder, StateChange } from '@/lib/history/history';
import { Mirror, type FaultCounts, type NodeState } from './node-states';

/** Node changes that may wait, beyond one for each node. Each holds some 25 kB; more give way to a snapshot, and a gap. */
export const MAX_BACKLOG = 2500;

export type StateEntry = {
  type: 'snapshot' | 'change';
  at: number;
  nodes: NodeState[];
  services?: Service[];
  counts: FaultCounts;
};
export type Entry = StateEntry | { type: 'heartbeat' | 'blind'; at: number };

/** What one cluster has recorded and the writer has not yet taken. It holds nothing while this process does not write. */
export class Journal implements Recorder {
  readonly entries: Entry[] = [];
  private backlog = 0;
  private sees = false;
  private writing = false;
  private mirror?: Mirror;

  constructor(
    private readonly live: LiveState,
    private readonly onEntry: () => void,
  ) {}

  get isEmpty() {
    return this.entries.length === 0;
  }

  watching(at: number) {
    this.heartbeat(at);
    this.sees = true;
    if (this.writing) this.snapshot(at);
  }

  blind(at: number) {
    if (this.mirror) this.push({ type: 'blind', at });
    this.sees = false;
    this.mirror = undefined;
  }

  record(at: number, change: StateChange) {
    if (!this.mirror) return;
    const nodes = this.mirror.apply(change);
    this.push({ type: 'change', at, nodes, services: change.services, counts: this.mirror.faultCounts() });
    if (this.overflows()) this.snapshot(at);
  }

  heartbeat(at: number) {
    if (this.mirror) this.entries.push({ type: 'heartbeat', at });
  }

  resume(at: number) {
    this.writing = true;
    if (this.sees) this.snapshot(at);
  }

  suspend() {
    this.writing = false;
    this.mirror = undefined;
    this.take();
  }

  take(): Entry[] {
    this.backlog = 0;
    return this.entries.splice(0);
  }

  private snapshot(at: number) {
    if (this.overflows()) this.take();
    this.mirror = new Mirror();
    const nodes = this.mirror.apply({
      nodes: new Map(Array.from(this.live.nodes(), (record) => [record.view.name, record])),
      findings: new Map(Array.from(this.live.findings(), (finding) => [finding.id, finding])),
    });
    this.push({ type: 'snapshot', at, nodes, services: this.live.services(), counts: this.mirror.faultCounts() });
  }

  private overflows() {
    return this.backlog > MAX_BACKLOG + (this.mirror?.size ?? 0);
  }

  private push(entry: Entry) {
    this.entries.push(entry);
    if ('nodes' in entry) this.backlog += entry.nodes.length || 1;
    this.onEntry();
  }
}
