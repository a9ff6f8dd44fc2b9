import type { Finding } from '@/lib/model/finding';
import type { Service } from '@/lib/model/objects';
import type { History, LiveState, NodeRecord, Recorder, StateChange } from './history';

export const KEY = 'key';

export type Edit = {
  nodes?: NodeRecord[];
  deleted?: string[];
  findings?: Finding[];
  cleared?: string[];
  services?: Service[];
};

/** A cluster's live state, which outlasts the histories that record it. */
export class LiveCluster implements LiveState {
  recorder?: Recorder;
  private readonly records = new Map<string, NodeRecord>();
  private readonly open = new Map<string, Finding>();
  private serviceList: Service[] = [];

  constructor(initial: Edit = {}) {
    this.change(0, initial);
  }

  nodes = () => [...this.records.values()];
  findings = () => [...this.open.values()];
  services = () => this.serviceList;

  watch(history: History, at: number, key = KEY) {
    this.recorder = history.track(key, this);
    this.recorder.watching(at);
    return this;
  }

  change(at: number, { nodes = [], deleted = [], findings = [], cleared = [], services }: Edit) {
    const change: StateChange = { nodes: new Map(), findings: new Map(), services };
    for (const record of nodes) change.nodes.set(record.view.name, record);
    for (const name of deleted) change.nodes.set(name, undefined);
    for (const finding of findings) change.findings.set(finding.id, finding);
    for (const id of cleared) change.findings.set(id, undefined);
    mergeInto(this.records, change.nodes);
    mergeInto(this.open, change.findings);
    this.serviceList = services ?? this.serviceList;
    this.recorder?.record(at, change);
  }
}

function mergeInto<Value>(target: Map<string, Value>, changes: Map<string, Value | undefined>) {
  for (const [key, value] of changes) {
    if (value) target.set(key, value);
    else target.delete(key);
  }
}
