import type { Authored, History } from '@/lib/history/history';
import type { ChangeSource } from '@/lib/model/change';
import { IMPORT_PREFIX } from '@/lib/model/paths';
import { InputError } from '@/lib/model/input-error';
import { Refusal } from '@/lib/model/refusal';
import type { NewSilence } from '@/lib/model/silence';
import type { Workers } from '@/lib/workers/pool';
import type { Cluster } from './cluster';
import type { LiveSettings } from './cluster-state';
import { Imports } from './imports';
import { WatchedCluster, type WatchedOptions } from './watched-cluster';

const SETTLE_MS = 100;
/** Silences expire, and other replicas make them. */
const SILENCE_POLL_MS = 2000;

/** The running service: every cluster, and the timers that keep them current. */
export class Fleet {
  readonly imports: Imports;
  private readonly watched = new Map<string, WatchedCluster>();
  private readonly sources: ChangeSource[] = [];
  private readonly recordedKeys = new Set<string>();
  private readonly timers: NodeJS.Timeout[];
  private readonly polling = new Set<WatchedCluster>();

  constructor(
    readonly history: History,
    readonly settings: LiveSettings,
    readonly workers: Workers,
    private readonly onError: (error: unknown) => void,
  ) {
    this.imports = new Imports(history, settings, workers);
    this.timers = [
      setInterval(() => this.settle(), SETTLE_MS),
      setInterval(() => this.pollSilences(), SILENCE_POLL_MS),
    ];
  }

  watch(
    about: Pick<WatchedOptions, 'name' | 'title' | 'source'>,
    makeSource: (cluster: WatchedCluster) => ChangeSource,
  ) {
    const { history, settings, onError, recordedKeys } = this;
    const claim = (key: string) => !recordedKeys.has(key) && Boolean(recordedKeys.add(key));
    const cluster = new WatchedCluster({ ...about, history, settings, onError, claim, now: Date.now });
    this.add(cluster);
    const source = makeSource(cluster);
    this.sources.push(source);
    source.start(cluster);
  }

  add(cluster: WatchedCluster) {
    if (this.watched.has(cluster.name)) throw new InputError(`Two clusters would be named "${cluster.name}".`);
    this.watched.set(cluster.name, cluster);
  }

  /** Without imports. */
  clusters(): WatchedCluster[] {
    return [...this.watched.values()];
  }

  async cluster(name: string): Promise<Cluster> {
    if (!this.watched.has(name) && name.startsWith(IMPORT_PREFIX)) {
      return (await this.imports.get(name.slice(IMPORT_PREFIX.length))).cluster;
    }
    const cluster = this.watched.get(name);
    if (!cluster)
      throw new Refusal(
        'not-found',
        `There is no cluster named "${name}". There are: ${[...this.watched.keys()].join(', ')}.`,
      );
    return cluster;
  }

  async snapshot(name: string, at?: number) {
    return (await this.cluster(name)).snapshot(at);
  }

  /** Every cluster's first lists are in, or have failed. */
  ready(): boolean {
    return this.clusters().every(({ ready }) => ready);
  }

  async silences(name: string) {
    const { key } = await this.cluster(name);
    return key ? this.history.silences.list(key) : [];
  }

  async silence(name: string, silence: NewSilence & Authored) {
    const { cluster, key } = await this.silenceable(name);
    if (Date.parse(silence.expiresAt) <= Date.now()) throw new InputError('A silence must expire in the future.');
    const known = new Set(cluster.state.findings().map(({ id }) => id));
    if (!silence.findings.some((id) => known.has(id)))
      throw new Refusal('not-found', 'None of these findings exists any more.');
    const created = await this.history.silences.create(key, silence);
    await this.loadSilences(cluster, key);
    return created;
  }

  async unsilence(name: string, id: string): Promise<boolean> {
    const { cluster, key } = await this.silenceable(name);
    const deleted = await this.history.silences.delete(key, id);
    await this.loadSilences(cluster, key);
    return deleted;
  }

  stop() {
    this.timers.forEach(clearInterval);
    for (const source of this.sources) source.stop();
  }

  private async silenceable(name: string) {
    const cluster = await this.cluster(name);
    if (!(cluster instanceof WatchedCluster))
      throw new InputError('An import raises no alerts, so it has no silences.');
    if (!cluster.key) throw new Refusal('unavailable', 'This cluster has not been reached yet.');
    return { cluster, key: cluster.key };
  }

  private async loadSilences(cluster: WatchedCluster, key: string) {
    cluster.setSilences(await this.history.silences.list(key));
  }

  private pollSilences() {
    for (const cluster of this.watched.values()) {
      if (!cluster.key || this.polling.has(cluster)) continue;
      this.polling.add(cluster);
      this.loadSilences(cluster, cluster.key)
        // The history's status already tells of its outage. Meanwhile, silences still end on time.
        .catch(() => cluster.expireSilences(Date.now()))
        .finally(() => this.polling.delete(cluster));
    }
  }

  private settle() {
    for (const cluster of this.watched.values()) {
      try {
        cluster.settle();
      } catch (error) {
        this.onError(error);
      }
    }
  }
}
