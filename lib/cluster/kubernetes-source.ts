import { setMaxListeners } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { Backoff } from '@/lib/kube/backoff';
import type { KubeClient, KubeError } from '@/lib/kube/client';
import { failure } from '@/lib/kube/kube-error';
import type { ChangeSink, ChangeSource } from '@/lib/model/change';
import type { Connection } from '@/lib/model/cluster';
import { connectionOf } from './connection';
import { identifyCluster, readClusterUid } from './identity';
import { withLatestHeartbeats } from './latest-heartbeats';
import { LogReader, type LogSettings } from './log-reader';
import { ChangeDetector } from './change-detector';
import { pause } from './pause';
import { watchedResources } from './resources';
import { Watcher, type Timing } from './watcher';

/** A dead connection shows after one watch, its slack, and the slack of the request that confirms it: 20 s at most. */
const TIMING: Timing = { watchSeconds: 8, slackMs: 6000 };
const CONNECT_TIMEOUT_MS = 10_000;

export type SourceOptions = {
  client: KubeClient;
  /** Where the agents' Leases are. */
  namespace: string;
  /** Told of what the sink throws. Failures of the connection are reported to the sink instead. */
  onError?(error: unknown): void;
  logs?: LogSettings;
  timing?: Timing;
};

const mayBeOutage = ({ status }: KubeError) => status === undefined || status === 401 || status >= 500;

/**
 * Watches one cluster. When a watch fails, one small request tells whether the API server as a whole is away. If so,
 * all watches stop and that request alone is retried, so that a recovering API server is not flooded.
 * Nothing that the sink throws stops it.
 */
class ClusterWatch {
  private readonly stopping = new AbortController();
  private readonly watchers: Watcher[];
  private readonly logs?: LogReader;
  private session = new AbortController();
  private checking?: Promise<void>;
  private outage?: KubeError;
  private clusterKey?: string;
  private connection: Connection = { state: 'connecting', problems: [] };

  constructor(
    private readonly options: SourceOptions,
    private readonly sink: ChangeSink,
  ) {
    const { client, namespace, logs, timing = TIMING } = options;
    const apply = withLatestHeartbeats((change) => this.notifySink(() => sink.apply(change)));
    const onState = () => this.report();
    const onFailure = async (error: KubeError) => {
      if (!mayBeOutage(error)) return;
      await (this.checking ??= this.checkServer(timing.slackMs).finally(() => (this.checking = undefined)));
    };
    const onError = (error: unknown) => options.onError?.(error);
    this.watchers = watchedResources(namespace).map(
      (resource) => new Watcher(resource, new ChangeDetector(resource, apply), { client, timing, onState, onFailure }),
    );
    this.logs = logs && new LogReader(client, logs, { apply, onState, onError });
  }

  async run() {
    const { signal } = this.stopping;
    const backoff = new Backoff(500, 5000);
    this.notifySink(() => this.sink.connection(this.connection));
    while (!signal.aborted) {
      try {
        const uid = await identifyCluster(this.options.client, { timeoutMs: CONNECT_TIMEOUT_MS, signal });
        signal.throwIfAborted();
        backoff.reset();
        await this.watchUntilOutage(uid ?? this.clusterKey ?? `server:${this.options.client.server}`);
      } catch (error) {
        this.markLost(failure(error));
      }
      await pause(backoff.next(this.outage), signal);
    }
  }

  stop() {
    this.stopping.abort();
    this.session.abort();
  }

  private async watchUntilOutage(clusterKey: string) {
    const sameCluster = clusterKey === this.clusterKey;
    this.clusterKey = clusterKey;
    this.session = new AbortController();
    const { signal } = this.session;
    setMaxListeners(0, signal);
    if (!sameCluster) this.notifySink(() => this.sink.identify(clusterKey));
    const running = [...this.watchers.map((watcher) => watcher.run(signal, sameCluster)), this.logs?.run(signal)];
    this.outage = undefined;
    this.report();
    await Promise.all(running);
  }

  private async checkServer(timeoutMs: number) {
    try {
      const uid = await readClusterUid(this.options.client, { timeoutMs, signal: this.session.signal });
      // Another cluster has taken this address.
      if (uid && uid !== this.clusterKey) this.session.abort();
    } catch (error) {
      if (mayBeOutage(failure(error)) && !this.session.signal.aborted) this.markLost(failure(error));
    }
  }

  private markLost(outage: KubeError) {
    if (this.stopping.signal.aborted) return;
    this.outage = outage;
    this.session.abort();
    // Idle connections are as dead as the one that timed out, and each would cost another timeout to find so.
    if (outage.code === 'ETIMEDOUT') this.options.client.close();
    this.report();
  }

  private report() {
    if (this.stopping.signal.aborted) return;
    const { outage, watchers, logs, options } = this;
    const health = { server: options.client.server, outage, watchers, logProblem: logs?.problem };
    const connection = connectionOf(health, this.connection);
    if (isDeepStrictEqual(connection, this.connection)) return;
    this.connection = connection;
    this.notifySink(() => this.sink.connection(connection));
  }

  private notifySink(notify: () => void) {
    try {
      notify();
    } catch (error) {
      this.options.onError?.(error);
    }
  }
}

export function kubernetesSource(options: SourceOptions): ChangeSource {
  let watch: ClusterWatch | undefined;
  return {
    start(sink) {
      watch = new ClusterWatch(options, sink);
      void watch.run();
    },
    stop: () => watch?.stop(),
  };
}
