import type { HistoryStatus } from '@/lib/model/cluster';
import { messageOf } from '@/lib/model/input-error';
import { ClusterWriter } from './cluster-writer';
import type { LiveState, Recorder } from '@/lib/history/history';
import { Journal, type Entry } from './journal';
import { LeaseLost, type Lease } from '@/lib/history/database/lease';
import type { Retention } from './retention';

const HEARTBEAT_MS = 2000;
/** Changes are collected for this long, since every transaction costs an fsync. */
const BATCH_DELAY_MS = 250;

type Tracked = { journal: Journal; writer?: ClusterWriter };

/**
 * Takes the journals to the database, one pass at a time, while this process holds the lease.
 * Any failure ends the term and empties the journals; the next term begins with a snapshot of the live state.
 */
export class Writer {
  private readonly clusters = new Map<string, Tracked>();
  private failure?: string;
  private last: Promise<void> = Promise.resolve();
  private writing: Entry[] = [];
  private waiting?: Promise<void>;
  private heartbeats?: NodeJS.Timeout;
  private flushTimer?: NodeJS.Timeout;
  private closed = false;

  constructor(
    private readonly lease: Lease,
    private readonly retention: Retention,
    private readonly now: () => number,
    private readonly onError: (error: unknown) => void,
    private readonly onResume: () => void = () => {},
  ) {}

  /** With a failure, it starts paused and does not wait for the database. */
  async start(failure?: unknown) {
    this.heartbeats = setInterval(() => this.heartbeat(), HEARTBEAT_MS).unref();
    if (failure) this.pause(failure);
    else await this.schedule();
  }

  status(): Omit<HistoryStatus, 'retentionMs'> {
    if (this.failure) return { state: 'paused', reason: this.failure };
    return { state: this.holdsLease ? 'recording' : 'standby' };
  }

  track(key: string, live: LiveState): Recorder {
    const journal = new Journal(live, () => this.flushSoon());
    this.clusters.get(key)?.journal.suspend();
    this.clusters.set(key, { journal });
    if (this.holdsLease) journal.resume(this.now());
    return journal;
  }

  /** With `upTo`, it waits only for entries up to that time: a large fleet's first snapshot takes seconds to write. */
  async flush(upTo = Infinity) {
    if (!this.holdsLease) return;
    const reaches = (entries: Entry[]) => entries.some(({ at }) => Math.floor(at) <= upTo);
    if ([...this.clusters.values()].some(({ journal }) => reaches(journal.entries))) await this.schedule();
    else if (upTo === Infinity || reaches(this.writing)) await this.last;
  }

  async close() {
    this.closed = true;
    clearInterval(this.heartbeats);
    for (const { journal } of this.clusters.values()) journal.stoppedWatching(this.now());
    clearTimeout(this.flushTimer);
    await this.retention.stop();
    await this.schedule();
    if (this.holdsLease) await this.lease.release().catch(this.onError);
  }

  get holdsLease() {
    return this.lease.term !== undefined;
  }

  private heartbeat() {
    for (const { journal } of this.clusters.values()) journal.heartbeat(this.now());
    void this.schedule();
  }

  private flushSoon() {
    this.flushTimer ??= setTimeout(() => {
      this.flushTimer = undefined;
      void this.flush();
    }, BATCH_DELAY_MS).unref();
  }

  /** Resolves at the end of a pass that has not begun yet. */
  private schedule(): Promise<void> {
    this.waiting ??= this.last = this.last.then(() => {
      this.waiting = undefined;
      return this.pass()
        .catch((error: unknown) => {
          if (!(error instanceof LeaseLost)) throw error;
          // This process may only have been slow, with nobody else wanting the lease.
          this.endTerm();
          return this.pass();
        })
        .catch((error: unknown) => this.pause(error));
    });
    return this.waiting;
  }

  private async pass() {
    if (this.holdsLease || (!this.closed && (await this.takeOver()))) {
      await this.drain();
      this.retention.sweepIfDue().catch((error: unknown) => error instanceof LeaseLost || this.onError(error));
    }
    const wasPaused = this.failure !== undefined;
    this.failure = undefined;
    if (wasPaused) this.onResume();
  }

  private async takeOver(): Promise<boolean> {
    if (!(await this.lease.acquire())) return false;
    for (const { journal } of this.clusters.values()) journal.resume(this.now());
    // On a full disk, deleting what has expired may be the only way to make room.
    if (this.failure) await this.retention.sweepIfDue();
    return true;
  }

  private async drain() {
    let wrote = false;
    for (const [key, cluster] of this.clusters) {
      if (cluster.journal.isEmpty) continue;
      cluster.writer ??= await ClusterWriter.open(this.lease, key);
      this.writing = cluster.journal.take();
      await cluster.writer.write(this.writing).finally(() => (this.writing = []));
      wrote = true;
    }
    if (!wrote) await this.lease.write(async () => {});
  }

  private endTerm() {
    this.lease.term = undefined;
    for (const cluster of this.clusters.values()) {
      cluster.journal.suspend();
      cluster.writer = undefined;
    }
  }

  private pause(error: unknown) {
    this.endTerm();
    if (messageOf(error) !== this.failure) this.onError(error);
    this.failure = messageOf(error);
  }
}
