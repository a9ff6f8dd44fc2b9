import { isDeepStrictEqual } from 'node:util';
import type { KubeClient, KubeError } from '@/lib/kube/client';
import { failure } from '@/lib/kube/kube-error';
import type { BindError } from '@/lib/model/bind-error';
import type { Change } from '@/lib/model/change';
import type { ConnectionProblem } from '@/lib/model/cluster';
import { qualifiedName } from '@/lib/model/names';
import type { Pod } from '@/lib/model/objects';
import { pause } from './pause';
import { readBindErrors } from './pod-log';
import { problemOf } from './problem';

const ROUND_MS = 2000;
const PODS_PER_ROUND = 4;
const REREAD_MS = 30_000;

export type LogSettings = {
  namespaces: string[];
  suspects(): { node: string; pods: Pod[] }[];
  /** How long a pod is left alone after its logs were read. */
  rereadMs?: number;
};

type PodLog = { node: string; pod: Pod; readAt: number; errors: BindError[]; failure?: KubeError };

/** Reads the logs of suspect nodes' host-network pods, a few pods at a time and the longest unread first. */
export class LogReader {
  private podLogs = new Map<string, PodLog>();
  private published = new Map<string, BindError[]>();

  constructor(
    private readonly client: KubeClient,
    private readonly settings: LogSettings,
    private readonly sink: { apply(change: Change): void; onState(): void; onError(error: unknown): void },
  ) {}

  get problem(): ConnectionProblem | undefined {
    const failed = [...this.podLogs.values()].find((podLog) => podLog.failure);
    if (!failed) return undefined;
    const { node, pod, failure: error } = failed;
    const attempt = { verb: 'get', name: 'pods/log', namespace: pod.namespace };
    if (error!.status === 403 || error!.status === 429) return problemOf(error!, this.client.server, attempt);
    return {
      cause: 'error',
      resource: attempt.name,
      message: `Cannot read the logs of ${qualifiedName(pod)}: ${error!.message}. Check that the kubelet on ${node} runs, and that the API server can reach it.`,
    };
  }

  async run(signal: AbortSignal) {
    while (!signal.aborted) {
      const waitMs = await this.round(signal).catch((error) => this.sink.onError(error));
      await pause(Math.max(ROUND_MS, waitMs ?? 0), signal);
    }
  }

  /** Gives the longest Retry-After that it met. */
  private async round(signal: AbortSignal): Promise<number> {
    this.followSuspects();
    const staleBefore = performance.now() - (this.settings.rereadMs ?? REREAD_MS);
    const due = [...this.podLogs.values()]
      .filter(({ readAt }) => readAt < staleBefore)
      .sort((a, b) => a.readAt - b.readAt || 0)
      .slice(0, PODS_PER_ROUND);
    await Promise.all(due.map((podLog) => this.read(podLog, signal)));
    if (signal.aborted) return 0;
    this.publish();
    this.sink.onState();
    return Math.max(0, ...due.map((podLog) => podLog.failure?.retryAfterMs ?? 0));
  }

  private followSuspects() {
    const earlier = this.podLogs;
    const suspects = this.settings.suspects();
    this.podLogs = new Map();
    for (const { node, pods } of suspects) {
      for (const pod of pods) {
        if (!pod.hostNetwork || !this.settings.namespaces.includes(pod.namespace)) continue;
        const key = `${node} ${qualifiedName(pod)} ${pod.uid}`;
        this.podLogs.set(key, { readAt: -Infinity, errors: [], ...earlier.get(key), node, pod });
      }
    }
  }

  private async read(podLog: PodLog, signal: AbortSignal) {
    try {
      podLog.errors = await readBindErrors(this.client, podLog.pod, signal);
      podLog.failure = undefined;
    } catch (error) {
      if (signal.aborted) return;
      podLog.failure = failure(error);
    }
    podLog.readAt = performance.now();
  }

  private publish() {
    const earlier = this.published;
    this.published = new Map();
    for (const { node, errors } of this.podLogs.values()) {
      if (errors.length > 0) this.published.set(node, [...(this.published.get(node) ?? []), ...errors]);
    }
    for (const node of new Set([...earlier.keys(), ...this.published.keys()])) {
      const value = this.published.get(node);
      if (!isDeepStrictEqual(value, earlier.get(node))) this.sink.apply({ kind: 'log', key: node, value });
    }
  }
}
