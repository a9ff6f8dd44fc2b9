import type { History } from '@/lib/history/history';
import { messageOf } from '@/lib/model/input-error';
import { emptyState, resume, type NotificationState } from './notification-state';
import type { Outbox } from './outbox';

/** How often a standby reads the state, to show a failing receiver too, and how soon a failed read or write is tried again. */
const REFRESH_MS = 5000;
/** A server that starts without its database sends after this long: a page that comes twice is better than none. */
const WITHOUT_DATABASE_MS = 60_000;

/**
 * Keeps an outbox in the history database, and says whether this replica is the one that sends: the one that writes history.
 * While the database is down, the replica that sent goes on from memory.
 */
export class SharedState {
  private role: 'unknown' | 'standby' | 'sender' = 'unknown';
  private readonly startedAt: number;
  private restUntil = 0;
  private problem?: string;
  private saving = Promise.resolve(true);

  constructor(
    private readonly history: History,
    private readonly outbox: Outbox,
    private readonly receivers: string[],
    private readonly now: () => number,
    private readonly onError: (error: unknown) => void,
  ) {
    this.startedAt = now();
  }

  /** Whether this replica sends. One that has just become the writer first reads what the last one left. */
  async takeTurn(): Promise<boolean> {
    const { history, outbox } = this;
    if (history.isWriter() && this.role !== 'sender') {
      const stored = await this.load();
      if (stored) {
        outbox.state = resume(stored, this.role === 'unknown' ? outbox.state : emptyState(), this.receivers);
        outbox.isUnsaved = JSON.stringify(outbox.state) !== JSON.stringify(stored);
        this.role = 'sender';
      }
    } else if (history.status().state === 'standby') {
      this.role = 'standby';
      outbox.isUnsaved = false;
      const stored = this.receivers.length > 0 && this.now() >= this.restUntil && (await this.load());
      if (stored) [outbox.state, this.restUntil] = [stored, this.now() + REFRESH_MS];
    }
    return this.sends;
  }

  /** Stores what has changed. False if another replica may have taken over. */
  save(): Promise<boolean> {
    return (this.saving = this.saving.then(async () => {
      const { history, outbox } = this;
      if (!this.sends || !outbox.isUnsaved || !history.isWriter()) return this.sends;
      if (this.problem && this.now() < this.restUntil) return true;
      outbox.isUnsaved = false;
      const stored = await this.noting(() => history.notifications.save(JSON.stringify(outbox.state)));
      if (!stored) outbox.isUnsaved = true;
      return stored !== false;
    }));
  }

  private get sends() {
    if (this.history.status().state === 'standby') return false;
    return this.role === 'unknown' ? this.now() - this.startedAt >= WITHOUT_DATABASE_MS : this.role === 'sender';
  }

  private async load(): Promise<NotificationState | undefined> {
    if (this.problem && this.now() < this.restUntil) return undefined;
    return this.noting(async () => ({
      ...emptyState(),
      ...JSON.parse((await this.history.notifications.load()) ?? '{}'),
    }));
  }

  /** Gives undefined if the database fails, and reports each new cause once. */
  private async noting<T>(work: () => Promise<T>): Promise<T | undefined> {
    try {
      const result = await work();
      this.problem = undefined;
      return result;
    } catch (error) {
      if (messageOf(error) !== this.problem) this.onError(error);
      this.problem = messageOf(error);
      this.restUntil = this.now() + REFRESH_MS;
      return undefined;
    }
  }
}
