import type { Service } from '@/lib/model/objects';
import type { LiveState, Recorder, StateChange } from '@/lib/history/history';
import type { FaultCounts } from '@/lib/history/database/stored-shapes';
import { NodeStates, type NodeState } from './node-states';

/** How many node changes may wait, beyond one for each node. Each holds some 25 kB. Past this, a snapshot replaces them. */
export const MAX_BACKLOG = 2500;
/** A change of findings alone holds far less. A fleet-wide fault brings several for each node: it opens, and is silenced. */
const FINDINGS_ONLY = 0.1;

export type StateEntry = {
  type: 'snapshot' | 'change';
  at: number;
  nodes: NodeState[];
  services?: Service[];
  counts: FaultCounts;
};
export type Entry = StateEntry | { type: 'heartbeat' | 'stop'; at: number };

/** What one cluster has recorded and the writer has not yet taken. It holds nothing while this process does not write. */
export class Journal implements Recorder {
  readonly entries: Entry[] = [];
  private backlog = 0;
  private isWatching = false;
  private writing = false;
  private states?: NodeStates;

  constructor(
    private readonly live: LiveState,
    private readonly onEntry: () => void,
  ) {}

  get isEmpty() {
    return this.entries.length === 0;
  }

  watching(at: number) {
    this.heartbeat(at);
    this.isWatching = true;
    if (this.writing) this.snapshot(at);
  }

  stoppedWatching(at: number) {
    if (this.states) this.push({ type: 'stop', at });
    this.isWatching = false;
    this.states = undefined;
  }

  record(at: number, change: StateChange) {
    if (!this.states) return;
    const nodes = this.states.apply(change);
    this.push({ type: 'change', at, nodes, services: change.services, counts: this.states.faultCounts() });
    if (this.overflows()) this.snapshot(at);
  }

  heartbeat(at: number) {
    if (this.states) this.entries.push({ type: 'heartbeat', at });
  }

  resume(at: number) {
    this.writing = true;
    if (this.isWatching) this.snapshot(at);
  }

  suspend() {
    this.writing = false;
    this.states = undefined;
    this.take();
  }

  take(): Entry[] {
    this.backlog = 0;
    return this.entries.splice(0);
  }

  private snapshot(at: number) {
    if (this.overflows()) this.take();
    this.states = new NodeStates();
    const nodes = this.states.apply({
      nodes: new Map(Array.from(this.live.nodes(), (record) => [record.view.name, record])),
      findings: new Map(Array.from(this.live.findings(), (finding) => [finding.id, finding])),
    });
    this.push({ type: 'snapshot', at, nodes, services: this.live.services(), counts: this.states.faultCounts() });
  }

  private overflows() {
    return this.backlog > MAX_BACKLOG + (this.states?.size ?? 0);
  }

  private push(entry: Entry) {
    this.entries.push(entry);
    if ('nodes' in entry)
      this.backlog += entry.nodes.reduce((sum, { sameRecord }) => sum + (sameRecord ? FINDINGS_ONLY : 1), 0) || 1;
    this.onEntry();
  }
}
