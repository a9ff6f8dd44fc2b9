import { randomBytes } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { pause } from '@/lib/cluster/pause';
import type { KubeClient } from '@/lib/kube/client';
import type { KubeSettings } from '@/lib/kube/config';
import { failure, type KubeError } from '@/lib/kube/kube-error';
import { MAX_INPUT_BYTES } from '@/lib/model/limits';
import { record, type Raw } from '@/lib/objects/raw';
import { Leftovers } from './leftovers';
import type { ScriptResult } from './script-result';
import { podsPath, scanPod, type PodSettings } from './pod';
import { isOverQuota, whyFailed, whyLate, whyNoLog, whyRefused } from './reasons';
import { TimerJobs } from './timer-jobs';

const POLL_MS = 500;
/** A quota's count lags behind a pod's end. */
const QUOTA_LAG_MS = 10_000;
const LOG_TRIES = 3;

const isTransient = ({ status = 500 }: KubeError) => status === 429 || status >= 500;

/** Runs the script in a pod on each node that it is given, and deletes the pod whatever happens. */
export class PodRunner {
  readonly scanId = randomBytes(4).toString('hex');
  readonly leftovers: Leftovers;
  private readonly jobs?: TimerJobs;
  private count = 0;
  private alive = 0;
  private lastEndedAt = -Infinity;

  constructor(
    private readonly client: KubeClient,
    private readonly settings: PodSettings & { kube: KubeSettings; script: string; withJobs: boolean },
    private readonly signal: AbortSignal,
  ) {
    this.leftovers = new Leftovers(client, settings.kube);
    if (settings.withJobs) this.jobs = new TimerJobs(client, this.leftovers, this.scanId, settings);
  }

  async run(node: string): Promise<ScriptResult> {
    const name = `portlight-scan-${this.scanId}-${++this.count}`;
    const path = `${podsPath(this.settings.namespace)}/${name}`;
    this.leftovers.add(path);
    const refusal = await this.create(name, node);
    if (refusal) {
      // Without a clear answer, the pod may exist after all.
      if (!isTransient(refusal)) this.leftovers.forget(path);
      return { unseen: whyRefused(refusal, this.client.server, this.settings) };
    }
    this.alive++;
    try {
      const unseen = await this.awaitEnd(path);
      return unseen ? { unseen } : await this.readLog(path);
    } finally {
      await this.leftovers.delete(path);
      this.alive--;
      this.lastEndedAt = performance.now();
    }
  }

  /** The request is never cancelled, since it would then be unknown whether the pod exists. */
  private async create(name: string, node: string): Promise<KubeError | undefined> {
    const { client, settings, scanId, signal } = this;
    const deadline = performance.now() + settings.timeoutMs;
    for (let tries = 1; ; tries++) {
      const body = scanPod({ name, node, scanId, script: settings.script, owner: await this.jobs?.owner() }, settings);
      const error = await client.request('POST', podsPath(settings.namespace), { body }).then(() => undefined, failure);
      if (!error || error.code === 'AlreadyExists') return undefined;
      // A quota with room for some pods lets them take turns. A conflict is two of them updating its count.
      const ownTurn = tries === 1 || this.alive > 0 || performance.now() - this.lastEndedAt < QUOTA_LAG_MS;
      const again = isOverQuota(error)
        ? ownTurn
        : (isTransient(error) || error.status === 409) && performance.now() < deadline;
      if (again) await pause(error.retryAfterMs ?? 2 * POLL_MS, signal);
      if (!again || signal.aborted) return error;
    }
  }

  /** Gives the reason if the pod does not succeed. */
  private async awaitEnd(path: string): Promise<string | undefined> {
    const { client, settings, signal } = this;
    let status: Raw = {};
    let error: KubeError | undefined;
    for (const deadline = performance.now() + settings.timeoutMs; performance.now() < deadline && !signal.aborted;) {
      await pause(POLL_MS, signal);
      error = await client
        .request<Raw>('GET', path, { signal })
        .then((pod) => void (status = record(pod.status)), failure);
      if (error?.status === 404) return 'The pod was deleted before it finished, perhaps with its node. Scan it again.';
      if (status.phase === 'Succeeded') return undefined;
      const reason = whyFailed(status, settings);
      if (reason) return reason;
    }
    return error ? whyRefused(error, client.server, settings) : whyLate(status, settings);
  }

  private async readLog(path: string): Promise<ScriptResult> {
    const signal = AbortSignal.any([this.signal, AbortSignal.timeout(this.settings.timeoutMs)]);
    for (let tries = 1; ; tries++) {
      try {
        const log = await this.client.stream(`${path}/log?container=scan&limitBytes=${MAX_INPUT_BYTES}`, {
          signal,
          accept: '*/*',
        });
        return { output: await buffer(log) };
      } catch (error) {
        if (tries === LOG_TRIES || signal.aborted) return { unseen: whyNoLog(failure(error)) };
        await pause(POLL_MS, signal);
      }
    }
  }
}
