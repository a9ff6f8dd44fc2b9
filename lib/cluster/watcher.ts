import { Backoff } from '@/lib/kube/backoff';
import { KubeError, type KubeClient } from '@/lib/kube/client';
import { failure, hasStatus } from '@/lib/kube/kube-error';
import { PagedList, removeAll } from './paged-list';
import type { ChangeDetector } from './change-detector';
import { pause } from './pause';
import { queryPath, type KubeObject, type Resource } from './resources';
import { readLines } from './timed-stream';

/** Failures that end within this time are routine: a dropped connection, an expired version, a cache that is filling. */
const ROUTINE_FAILURE_MS = 3000;
const CATCH_UP_SECONDS = 1;

export type Timing = { watchSeconds: number; slackMs: number };
export type Failure = { verb: 'list' | 'watch'; error: KubeError };
export type WatchState = 'behind' | 'current' | Failure;

type Status = { code?: number; reason?: string; message?: string; details?: { retryAfterSeconds?: number } };
type WatchEvent =
  { type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK'; object: KubeObject } | { type: 'ERROR'; object: Status };

const errorOf = ({ code, reason, message, details }: Status) =>
  new KubeError(message ?? 'The watch failed', {
    status: code,
    code: reason,
    retryAfterMs: details?.retryAfterSeconds && details.retryAfterSeconds * 1000,
  });

/**
 * Reports every change to one resource, by listing it in pages and then watching it.
 *
 * - Every watch is short and has a deadline here too, since a watch without events proves that its connection works only by ending on time.
 *   Bookmarks keep its version fresh, so renewing it costs little.
 * - After a failure it resumes from its page or version, with jittered backoff and never before Retry-After. Only when the
 *   server no longer has that version does it list again, passing on just the differences, removals included.
 * - It is `current` only once it has caught up, and a failure that it recovers from at once never shows in `state`.
 * - No error ends it, and it yields to the event loop throughout a list.
 */
export class Watcher {
  state: WatchState = 'behind';
  /** When a watch last showed a sign of life, in epoch milliseconds. */
  heardAt?: number;
  private version?: string;
  private pagedList?: PagedList;
  private failingSince?: number;
  private readonly backoff = new Backoff(250, 10_000);

  constructor(
    readonly resource: Resource,
    private readonly detector: ChangeDetector,
    private readonly options: {
      client: KubeClient;
      timing: Timing;
      onState(): void;
      /** Awaited after each failure, before it can show in `state`. */
      onFailure(error: KubeError): Promise<void>;
    },
  ) {}

  /** Runs until the signal. Run again with `resume`, it goes on from where it was. */
  async run(signal: AbortSignal, resume: boolean) {
    this.state = 'behind';
    this.recovered();
    if (!resume) this.version = this.pagedList = undefined;
    let verified = false;
    while (!signal.aborted) {
      let verb: Failure['verb'] = 'list';
      try {
        if (!verified) await this.verifyVersion(signal);
        verified = true;
        // A list that was interrupted shows the moment at which it began, so its watch has to catch up.
        const listed = this.version === undefined && !this.pagedList?.isResumable;
        this.version ??= await this.list(signal);
        verb = 'watch';
        await this.watch(signal, listed);
      } catch (error) {
        if (!signal.aborted) await this.backOff({ verb, error: failure(error) }, signal).catch(() => {});
      }
    }
  }

  private async list(signal: AbortSignal): Promise<string> {
    if (!this.pagedList?.isResumable) this.pagedList = new PagedList(this.detector, this.options.client, this.resource);
    const version = await this.pagedList.finish(signal);
    this.pagedList = undefined;
    return version;
  }

  /** After etcd is restored from a backup, a watch from a version in its future would stay empty without an error. */
  private async verifyVersion(signal: AbortSignal) {
    if (this.version === undefined) return;
    const path = queryPath(this.resource, {
      resourceVersion: this.version,
      resourceVersionMatch: 'NotOlderThan',
      limit: 1,
    });
    await this.options.client.request('GET', path, { signal }).catch((error) => {
      if (!hasStatus(error, 504)) throw error;
      this.version = undefined;
    });
  }

  private async watch(signal: AbortSignal, listed: boolean) {
    const { client, timing } = this.options;
    const usual = timing.watchSeconds * (this.resource.watchLengthFactor ?? 1) * (1 - Math.random() / 4);
    const timeoutSeconds = listed || this.state === 'current' ? Math.ceil(usual) : CATCH_UP_SECONDS;
    const query = { watch: 'true', allowWatchBookmarks: 'true', resourceVersion: this.version, timeoutSeconds };
    const startedAt = performance.now();
    const onOpen = () => listed && this.markCurrent();
    const limits = { signal, lastsMs: timeoutSeconds * 1000, slackMs: timing.slackMs, onOpen };
    await readLines(client, queryPath(this.resource, query), limits, (line) => this.receive(JSON.parse(line)));
    if (performance.now() - startedAt < (CATCH_UP_SECONDS * 1000) / 2) {
      throw new KubeError('The watch was closed as soon as it began', { code: 'ECONNRESET' });
    }
    this.recovered();
    this.markCurrent();
  }

  private receive({ type, object }: WatchEvent) {
    if (type === 'ERROR') throw errorOf(object);
    if (type === 'DELETED') this.detector.remove(this.detector.keyOf(object));
    else if (type !== 'BOOKMARK') this.detector.put(object);
    this.version = object.metadata.resourceVersion;
    this.recovered();
    if (this.state === 'current') this.heardAt = Date.now();
  }

  private async backOff(failed: Failure, signal: AbortSignal) {
    const { error } = failed;
    this.failingSince ??= performance.now();
    if (error.status === 410 || error.status === 404 || error.status === 504) this.version = undefined;
    // Any other refusal may be of the list's `continue` token, which expires, or is unknown to a restored etcd.
    if (error.status && error.status !== 429 && error.status !== 503) this.pagedList = undefined;
    await this.options.onFailure(error);
    signal.throwIfAborted();

    const delayMs = this.backoff.next(error);
    const refused = error.status === 403 || error.status === 404;
    if (refused || performance.now() + delayMs - this.failingSince > ROUTINE_FAILURE_MS) this.setState(failed);
    // A 404 means that the CRD was deleted, and its objects with it.
    if (error.status === 404) await removeAll(this.detector, this.detector.keys(), signal);
    await pause(delayMs, signal);
  }

  private recovered() {
    this.failingSince = undefined;
    this.backoff.reset();
  }

  private markCurrent() {
    this.heardAt = Date.now();
    this.setState('current');
  }

  private setState(state: WatchState) {
    if (state === this.state) return;
    this.state = state;
    this.options.onState();
  }
}
