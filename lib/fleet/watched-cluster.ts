import type { History, Recorder, StateChange } from '@/lib/history/history';
import type { Change, ChangeSink } from '@/lib/model/change';
import type { ClusterSummary, Connection } from '@/lib/model/cluster';
import { toTime } from '@/lib/model/primitives';
import { Refusal } from '@/lib/model/refusal';
import type { Silence } from '@/lib/model/silence';
import { withCurrency } from '@/lib/views/currency';
import type { Snapshot } from '@/lib/views/snapshot';
import { countState, type Cluster } from './cluster';
import { ClusterPast } from './cluster-past';
import { ClusterState, type LiveSettings } from './cluster-state';
import { liveContent } from './live-content';

/** The live view waits this long for the findings from before a restart, then starts without them. */
const RESTORE_TIMEOUT_MS = 3000;

export type WatchedOptions = Pick<ClusterSummary, 'name' | 'title' | 'source'> & {
  settings: LiveSettings;
  history: History;
  now(): number;
  /** The keys whose history is already being written. Two contexts may lead to one cluster, and only the first records it. */
  recordedKeys?: Set<string>;
  onError(error: unknown): void;
};

const canSee = ({ state }: Connection) => state === 'connected' || state === 'degraded';
const sees = (connection: Connection, name: string) =>
  canSee(connection) && !connection.problems.some(({ resource }) => resource === name);
const seesLeases = (connection: Connection) => sees(connection, 'leases');

/**
 * A cluster that is fed changes.
 * - While it cannot be seen whole (first lists, a lost connection, catching up) its state stands still, so half a
 *   picture never raises or clears a finding.
 * - History gets exactly what the screens get, at the same moment.
 */
export class WatchedCluster implements Cluster, ChangeSink {
  key: string | undefined;
  readonly state: ClusterState;
  readonly timelines: ClusterPast;
  /** Resolves once what history knows of this cluster has been read, or has failed. */
  restoring: Promise<unknown> = Promise.resolve();
  private reported: Connection = { state: 'connecting', problems: [] };
  /** Follows `reported` on the next update, so that "connected" never describes older data. */
  private shown = this.reported;
  private waitUntil = 0;
  private identified = false;
  private recorder?: Recorder;
  private watching = false;
  private everWatched = false;
  private everUpdated = false;
  private readonly lookingUpKey: Promise<unknown>;
  /** History's last state, which stands in for a cluster that has not been reached since the server started. */
  private recalled?: Snapshot;
  private recalling?: Promise<void>;
  /** Made on the first read after a change. */
  private content?: Omit<Snapshot, 'moment'>;
  private readonly counts = new WeakMap<Snapshot['rows'], ReturnType<typeof countState>>();

  constructor(private readonly options: WatchedOptions) {
    this.state = new ClusterState(options.settings);
    this.timelines = new ClusterPast(options.history, () => this.key, options.now);
    this.lookingUpKey = options.history.clusterKey(options.name).then((key) => (this.key ??= key), options.onError);
  }

  get name() {
    return this.options.name;
  }

  get ready() {
    return this.shown.state !== 'connecting';
  }

  /** Whether its state is whole and current. */
  get isCurrent() {
    return this.watching;
  }

  identify(key: string) {
    if (this.identified && key === this.key) return;
    const { history, onError, recordedKeys } = this.options;
    this.stopWatching(this.options.now());
    this.key = key;
    this.identified = true;
    this.recorder = recordedKeys?.has(key) ? undefined : history.track(key, this.state);
    recordedKeys?.add(key);
    this.waitUntil = this.options.now() + RESTORE_TIMEOUT_MS;
    history.rememberCluster(this.name, key).catch(onError);
    this.restoring = Promise.all([history.lastFindings(key), history.silences.list(key)])
      .then(([findings, silences]) => {
        if (!this.watching) this.state.restore(findings);
        this.setSilences(silences);
      }, onError)
      .finally(() => (this.waitUntil = 0));
  }

  apply(change: Change) {
    const late = !this.watching || (change.kind === 'lease' && !seesLeases(this.reported));
    this.state.apply(change, this.options.now(), late);
  }

  connection(connection: Connection) {
    const now = this.options.now();
    if (this.everWatched && seesLeases(connection) && !seesLeases(this.reported))
      this.state.heartbeats.resetDeadlines(now);
    this.reported = connection;
    if (canSee(connection)) return;
    this.shown = connection;
    if (connection.state === 'lost' && !this.everUpdated) this.recalling ??= this.recall();
    this.stopWatching(connection.dataAt ? Math.min(Date.parse(connection.dataAt), now) : now);
  }

  /** Applies the changes that have collected. The caller may do other work between the steps, but no other update. */
  *updateSteps() {
    const { reported, key } = this;
    if (!canSee(reported) || this.options.now() < this.waitUntil) return;
    const { at, change } = yield* this.state.updateSteps(key ?? this.name, this.options.now, {
      leases: !seesLeases(reported),
      tables: !sees(reported, 'sockettables'),
      pods: !sees(reported, 'pods'),
      services: !sees(reported, 'services'),
    });
    this.everUpdated = true;
    this.recalled = undefined;
    this.publish(at, change);
    // What was just shown dates from before the connection changed, so the next update speaks for the new one.
    if (reported !== this.reported || key !== this.key) return;
    this.shown = reported;
    if (this.watching || this.state.tracker.isBehind) return;
    this.watching = this.everWatched = true;
    this.state.restore([]);
    this.recorder?.watching(at);
  }

  /** A whole update at once, for a cluster that serves no requests meanwhile. */
  update() {
    Array.from(this.updateSteps());
  }

  /** Takes effect at once, also while the cluster cannot be seen. */
  setSilences(silences: Silence[]) {
    const now = this.options.now();
    this.state.tracker.setSilences(silences);
    this.publish(now, { nodes: new Map(), findings: this.state.tracker.takeChanges(now) });
  }

  expireSilences(wallClock: number) {
    this.setSilences(this.state.tracker.silences.all.filter(({ expiresAt }) => Date.parse(expiresAt) > wallClock));
  }

  summary(): ClusterSummary {
    const { name, title, source, now } = this.options;
    const frozenAt = source === 'demo' ? toTime(now()) : undefined;
    const { rows, findings, moment } = this.current();
    if (!this.counts.has(rows)) this.counts.set(rows, countState(rows, findings));
    const connection = this.recalled ? { ...this.shown, dataAt: moment.unwatchedSince } : this.shown;
    return { name, title, source, frozenAt, connection, ...this.counts.get(rows)! };
  }

  async snapshot(at?: number): Promise<Snapshot> {
    return at === undefined ? this.current() : withCurrency(await this.timelines.snapshot(at));
  }

  private current(): Snapshot {
    const unwatchedSince = this.recalled
      ? (this.recalled.moment.unwatchedSince ?? this.recalled.moment.asOf)
      : this.shown.dataAt;
    const content = this.recalled ?? (this.content ??= liveContent(this.state));
    return withCurrency({ ...content, moment: { asOf: toTime(this.options.now()), past: false, unwatchedSince } });
  }

  private async recall() {
    try {
      await this.lookingUpKey;
      const last = await this.timelines.snapshot(this.options.now());
      if (!this.everUpdated) this.recalled = last;
    } catch (error) {
      // A refusal says that nothing was recorded.
      if (!(error instanceof Refusal)) this.options.onError(error);
    }
  }

  private publish(now: number, change: StateChange) {
    if (change.nodes.size === 0 && change.findings.size === 0 && !change.services) return;
    this.content = undefined;
    if (this.watching) this.recorder?.record(now, change);
  }

  private stopWatching(at: number) {
    if (this.watching) this.recorder?.stoppedWatching(at);
    this.watching = false;
  }
}
