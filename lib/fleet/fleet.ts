import { setTimeout as sleep } from 'node:timers/promises';
import type { History } from '@/lib/history/history';
import type { ChangeSource } from '@/lib/model/change';
import type { ReceiverStatus } from '@/lib/model/cluster';
import { IMPORT_PREFIX } from '@/lib/model/paths';
import { InputError } from '@/lib/model/input-error';
import { Refusal } from '@/lib/model/refusal';
import { takingTurns } from '@/lib/model/yielding';
import type { Workers } from '@/lib/workers/pool';
import type { Cluster } from './cluster';
import type { LiveSettings } from './cluster-state';
import { Imports } from './imports';
import { Silences } from './silences';
import { WatchedCluster, type WatchedOptions } from './watched-cluster';

/** Changes collect for this long between two updates. */
const UPDATE_PAUSE_MS = 100;
const SILENCE_POLL_MS = 2000;

/** The running service: every cluster, and the timers that keep them current. */
export class Fleet {
  readonly imports: Imports;
  readonly silences: Silences;
  /** Why the catalog file, as it is now, is not in use. */
  catalogProblem?: string;
  /** The same for the policy file. */
  policyProblem?: string;
  /** Set once notifications have started. */
  receivers?: () => ReceiverStatus[];
  private readonly watched = new Map<string, WatchedCluster>();
  private readonly sources: ChangeSource[] = [];
  private readonly recordedKeys = new Set<string>();
  private readonly silencePoll: NodeJS.Timeout;
  private readonly runInTurn = takingTurns();
  private stopped = false;

  constructor(
    readonly history: History,
    readonly settings: LiveSettings,
    readonly workers: Workers,
    private readonly onError: (error: unknown) => void,
  ) {
    this.imports = new Imports(history, settings, workers);
    this.silences = new Silences(history.silences, history.now);
    this.silencePoll = setInterval(
      () => this.watched.forEach((cluster) => this.silences.poll(cluster)),
      SILENCE_POLL_MS,
    );
  }

  watch(
    about: Pick<WatchedOptions, 'name' | 'title' | 'source'>,
    makeSource: (cluster: WatchedCluster) => ChangeSource,
  ) {
    const { history, settings, onError, recordedKeys } = this;
    const cluster = new WatchedCluster({ ...about, history, settings, onError, recordedKeys, now: history.now });
    this.add(cluster);
    const source = makeSource(cluster);
    this.sources.push(source);
    source.start(cluster);
  }

  add(cluster: WatchedCluster) {
    if (this.watched.has(cluster.name)) throw new InputError(`Two clusters would be named "${cluster.name}".`);
    this.watched.set(cluster.name, cluster);
    void this.keepUpdated(cluster);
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

  /** The policy in force. The demo has its own, and an import is judged by the server's. */
  policyOf({ name }: Cluster) {
    return this.watched.get(name)?.state.policy ?? this.settings.policy?.at(this.history.now());
  }

  async snapshot(name: string, at?: number) {
    return (await this.cluster(name)).snapshot(at);
  }

  /** Every cluster's first lists are in, or have failed. */
  ready(): boolean {
    return this.clusters().every(({ ready }) => ready);
  }

  stop() {
    this.stopped = true;
    clearInterval(this.silencePoll);
    for (const source of this.sources) source.stop();
  }

  private async keepUpdated(cluster: WatchedCluster) {
    while (!this.stopped) {
      await this.runInTurn(cluster.updateSteps()).catch(this.onError);
      await sleep(UPDATE_PAUSE_MS);
    }
  }
}
