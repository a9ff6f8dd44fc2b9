import { diagnosePending } from '@/lib/diagnosis/diagnose';
import type { LiveState, StateChange } from '@/lib/history/history';
import type { Change } from '@/lib/model/change';
import { ClusterObjects } from './cluster-objects';
import { FindingTracker } from './finding-tracker';
import { Heartbeats } from './heartbeats';
import { NodeRecords, type DiagnosisSettings } from './node-records';
import { liveNodeView } from './node-view';

export type LiveSettings = DiagnosisSettings & { graceMs: number; silentAfterMs: number };

/** Work that looks at every agent or finding runs this often, not on every change. */
const SWEEP_MS = 500;

/** A cluster's current state. Changes collect, and take effect together on `settle`. It has no clock and no I/O. */
export class ClusterState implements LiveState {
  readonly records: NodeRecords;
  readonly tracker: FindingTracker;
  readonly heartbeats: Heartbeats;
  private readonly objects = new ClusterObjects();
  private sweptAt = -Infinity;
  private changedSinceSweep = false;

  constructor(private readonly settings: LiveSettings) {
    this.records = new NodeRecords(settings);
    this.tracker = new FindingTracker(settings.graceMs);
    this.heartbeats = new Heartbeats(settings.silentAfterMs, (node) => this.objects.touch(node));
  }

  /** A change that is `late` comes from a list, or from catching up, and may be of any age. */
  apply(change: Change, now: number, late: boolean) {
    if (change.kind !== 'lease') this.objects.apply(change);
    if ((change.kind !== 'lease' && change.kind !== 'table') || !change.value) return;
    const at = late ? Math.min(now, change.value.writtenAt ?? now) : now;
    this.heartbeats.heard(change.key, change.kind === 'lease' ? change.value.renewTime : undefined, at);
  }

  settle(clusterKey: string, now: number, { seesLeases }: { seesLeases: boolean }): StateChange {
    const sweep = Math.abs(now - this.sweptAt) >= SWEEP_MS;
    if (sweep && seesLeases) this.heartbeats.expire(now);

    const touched = this.objects.takeTouched();
    const nodes: StateChange['nodes'] = new Map();
    for (const name of touched.nodes) {
      const objects = this.objects.of(name);
      if (!objects && !this.records.get(name)) continue;
      if (!objects) this.heartbeats.forget(name);
      const view = objects && liveNodeView(name, objects, this.heartbeats.silentSince(name), this.settings.catalog);
      if (view) this.objects.replaceSpec(view);
      nodes.set(name, this.records.set(name, view));
    }
    if (touched.services) this.records.setServices(this.objects.services());
    this.changedSinceSweep ||= nodes.size > 0 || touched.pendingPods;
    if (sweep) this.sweep(clusterKey, now);

    for (const [name, verdicts] of this.records.diagnoseOutdated()) {
      this.tracker.update(clusterKey, { ...this.records.get(name)?.view.node, name }, verdicts, now);
    }
    return { nodes, findings: this.tracker.takeChanges(now), services: touched.services ? this.services() : undefined };
  }

  nodes() {
    return this.records.all();
  }

  findings() {
    return this.tracker.findings();
  }

  services() {
    return this.records.services;
  }

  private sweep(clusterKey: string, now: number) {
    this.sweptAt = now;
    this.tracker.openAfterGrace(now);
    if (!this.changedSinceSweep) return;
    this.changedSinceSweep = false;
    const pods = this.objects.pendingPods();
    const verdicts = pods.length
      ? diagnosePending(
          pods,
          Array.from(this.nodes(), ({ view }) => view),
        )
      : [];
    this.tracker.update(clusterKey, null, verdicts, now);
  }
}
