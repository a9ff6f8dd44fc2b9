import type { DiagnosisSettings } from '@/lib/diagnosis/diagnose';
import { unexpectedServicePorts } from '@/lib/diagnosis/rules/unexpected-service-port';
import { unschedulableHostPort } from '@/lib/diagnosis/rules/unschedulable-host-port';
import type { LiveState, StateChange } from '@/lib/history/history';
import type { Change } from '@/lib/model/change';
import type { Finding, Verdict } from '@/lib/model/finding';
import { groupBy } from '@/lib/model/group-by';
import { labelsOf, qualifiedName } from '@/lib/model/names';
import { toTime } from '@/lib/model/primitives';
import { podSubject } from '@/lib/model/workload';
import type { Doubts } from '@/lib/views/currency';
import { AlertTracker } from './alert-tracker';
import { ClusterObjects, type NodeObjects } from './cluster-objects';
import { FindingTracker } from './finding-tracker';
import { Heartbeats } from './heartbeats';
import { NodeRecords } from './node-records';
import { liveNodeView } from './node-view';

export type LiveSettings = DiagnosisSettings & { graceMs: number; silentAfterMs: number; notifyAfterMs?: number };

/** The resources that cannot be read while the API server answers. */
export type Unread = Record<'leases' | 'tables' | 'pods' | 'services', boolean>;

/** Work that looks at every agent, finding or pending pod runs this often, not on every change. */
const PERIODIC_MS = 500;

/** A cluster's current state. Changes collect, and take effect together in `updateSteps`. It has no clock and no I/O. */
export class ClusterState implements LiveState {
  readonly records: NodeRecords;
  readonly tracker: FindingTracker;
  readonly heartbeats: Heartbeats;
  private readonly alerts: AlertTracker;
  private readonly objects = new ClusterObjects();
  private unread: Unread = { leases: false, tables: false, pods: false, services: false };
  private tablesUnreadSince?: number;
  private periodicAt = -Infinity;
  /** The findings without a node, of pending pods and of Services, need a new diagnosis. */
  private clusterOutdated = false;
  /** A copy, so that a new catalog or policy takes effect between two updates and never within one. */
  private readonly settings: LiveSettings;

  constructor(private readonly latestSettings: LiveSettings) {
    const settings = (this.settings = { ...latestSettings });
    this.records = new NodeRecords(settings);
    this.tracker = new FindingTracker(settings.graceMs);
    this.alerts = new AlertTracker(settings);
    this.heartbeats = new Heartbeats(settings.silentAfterMs, (node) => this.objects.markChanged(node));
  }

  /** A change that is `late` comes from a list, or from catching up, and may be of any age. */
  apply(change: Change, now: number, late: boolean) {
    if (change.kind !== 'lease') this.objects.apply(change);
    if ((change.kind !== 'lease' && change.kind !== 'table') || !change.value) return;
    const at = late ? Math.min(now, change.value.writtenAt ?? now) : now;
    this.heartbeats.heard(change.key, change.kind === 'lease' ? change.value.renewTime : undefined, at, now);
  }

  /**
   * Diagnoses what has changed, a node in each step, so that the caller can answer requests in between.
   * - It works on the cluster as it was at the first step. Changes that arrive later wait for the next update.
   * - No node is diagnosed until every changed one counts towards its pool's expectations.
   * - Readers see nothing of it until the last step, which shows all of it and gives what changed.
   */
  *updateSteps(clusterKey: string, now: () => number, unread: Unread) {
    const { records, tracker, objects, heartbeats } = this;
    const periodic = Math.abs(now() - this.periodicAt) >= PERIODIC_MS;
    if (periodic) this.periodicAt = now();
    if (periodic) heartbeats.expire(now(), !unread.leases);

    if (this.latestSettings.catalog !== this.settings.catalog) this.takeNewCatalog();
    const policy = this.latestSettings.policy?.at(now());
    const hasNewPolicy = policy !== this.settings.policy;
    this.settings.policy = policy;
    if (hasNewPolicy) records.affectAll();
    this.takeUnread(unread, now());
    const changed = objects.takeChanged();
    if (changed.services) records.stageServices(changed.services);
    if (changed.daemonSets) records.stageDaemonSets(changed.daemonSets);
    this.clusterOutdated ||= changed.nodes.size > 0 || changed.pendingPods || hasNewPolicy || !!changed.services;
    const pendingPods = periodic && this.clusterOutdated ? objects.pendingPods() : undefined;
    if (pendingPods) this.clusterOutdated = false;
    yield* this.stageNodes(changed.nodes);

    const diagnosed = new Map<string | null, Map<string, Verdict>>();
    for (const [name, verdicts] of records.diagnoseOutdated(now(), periodic)) {
      diagnosed.set(name, tracker.identify(clusterKey, verdicts));
      yield;
    }
    if (pendingPods) {
      const services = policy ? (changed.services ?? records.services) : [];
      const views = pendingPods.length + services.length > 0 ? records.stagedViews() : [];
      const verdicts = [
        ...unschedulableHostPort(pendingPods, views, this.settings.catalog),
        ...unexpectedServicePorts(services, views, policy),
      ];
      diagnosed.set(null, tracker.identify(clusterKey, verdicts));
      yield;
    }

    const at = now();
    const oldRules = new Set([...diagnosed.keys()].filter((name) => name !== null && !records.hasNewRules(name)));
    const nodes = records.commit();
    if (periodic) tracker.openAfterGrace(at);
    for (const [name, verdicts] of diagnosed)
      tracker.update(name, name === null ? undefined : records.get(name)?.view.node, verdicts, at, oldRules.has(name));
    const change: StateChange = { nodes, findings: tracker.takeChanges(at), services: changed.services };
    if (periodic) this.timeAlerts(at, !unread.leases);
    return { at, change };
  }

  /** Takes the findings from before a restart. */
  restore(findings: Finding[]) {
    this.tracker.restore(findings);
    this.records.restore(findings);
  }

  nodes() {
    return this.records.all();
  }

  findings() {
    return this.tracker.findings();
  }

  /** The findings that are worth a page. */
  alerting(): Finding[] {
    const due = this.alerts.due();
    const states = new Map(due.length ? this.tracker.findings().map(({ id, state }) => [id, state]) : []);
    return due.filter((finding) => {
      const state = states.get(finding.id);
      if (state === 'open' || state === 'silenced') return state === 'open';
      // That of a crash loop may be pending or gone right now, and then does not show its silence.
      const view = this.records.get(finding.node ?? '')?.view;
      return this.tracker.silences.covering(finding.id, finding, view ? labelsOf(view) : {}).length === 0;
    });
  }

  /** The policy by which the latest update judged. */
  get policy() {
    return this.settings.policy;
  }

  services() {
    return this.records.services;
  }

  private timeAlerts(now: number, seesLeases: boolean) {
    const { objects, records, heartbeats } = this;
    const pendingPods = groupBy(
      objects.pendingPods().filter(({ unschedulable }) => unschedulable),
      podSubject,
    );
    const promised = pendingPods.size ? objects.podsAwaitingNodes() : new Set();
    this.alerts.update(
      this.tracker.findings(),
      ({ node, kind, subject }) => {
        if (node) return { view: records.get(node)?.view, agentOverdue: seesLeases && heartbeats.isOverdue(node, now) };
        if (kind === 'unexpected-listener') return { agentOverdue: false };
        const pods = pendingPods.get(subject) ?? [];
        return {
          agentOverdue: false,
          pending: { pods, scalingUp: pods.some((pod) => promised.has(qualifiedName(pod))) },
        };
      },
      now,
    );
  }

  /** Every node rests on these three. Leases reach a node only when its agent's time runs out. */
  private takeUnread(unread: Unread, now: number) {
    if ((['tables', 'pods', 'services'] as const).some((resource) => unread[resource] !== this.unread[resource]))
      for (const { view } of this.records.all())
        if (view.sight === 'live' || view.forwarding) this.objects.markChanged(view.name);
    this.tablesUnreadSince = unread.tables ? (this.tablesUnreadSince ?? now) : undefined;
    this.unread = unread;
  }

  private doubtsAbout(name: string): Doubts {
    const since = this.heartbeats.unconfirmedSince(name) ?? this.tablesUnreadSince;
    return {
      unconfirmedSince: since === undefined ? undefined : toTime(since),
      declarationsUnread: this.unread.pods || this.unread.services,
    };
  }

  private takeNewCatalog() {
    this.settings.catalog = this.latestSettings.catalog;
    this.records.forgetPools();
    this.records.restore(this.tracker.findings());
    this.objects.markAllChanged();
  }

  private *stageNodes(nodes: Map<string, NodeObjects | undefined>) {
    const silentSince = new Map<string, number | undefined>();
    for (const [name, objects] of nodes) {
      if (objects) silentSince.set(name, this.heartbeats.silentSince(name));
      else if (this.records.get(name)) this.heartbeats.forget(name);
      else nodes.delete(name);
    }
    for (const [name, objects] of nodes) {
      const view =
        objects &&
        liveNodeView(
          name,
          objects,
          { silentSince: silentSince.get(name), seesPods: !this.unread.pods },
          this.settings.catalog,
        );
      if (view) this.objects.replaceTable(objects.table, view, this.settings.catalog);
      this.records.stage(name, view, this.doubtsAbout(name));
      // Lets go of the table, so that a whole fleet's tables and views are never in memory together.
      nodes.delete(name);
      yield;
    }
  }
}
