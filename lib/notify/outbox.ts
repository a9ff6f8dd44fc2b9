import type { Notification } from './notification';
import { emptyState, type Failure } from './notification-state';
import type { Receiver } from './receivers/receiver';

/** Past this, the oldest message is dropped. */
const MAX_QUEUED = 500;
/** Alertmanager asks to be told of an end for this long, in case it has restarted meanwhile. */
const REPEAT_ENDED_MS = 5 * 60_000;

/** Every change to the state. It has no I/O: `isUnsaved` says when the state must be stored. */
export class Outbox {
  state = emptyState();
  isUnsaved = false;
  private readonly ended = new Map<string, Notification>();

  constructor(
    private readonly receivers: Receiver[],
    private readonly onDropped: (receiver: string, notification: Notification) => void,
  ) {}

  /** One that is `countedIn` another group's message goes to no receiver. */
  announce(notification: Notification, countedIn?: string) {
    const { key, event } = notification;
    const { announced } = this.state;
    const to = announced[key]?.receivers ?? (countedIn ? [] : this.receiversOf(notification));
    this.enqueue(notification, to);
    if (event !== 'ended') announced[key] = { ...announced[key], last: notification, receivers: to, countedIn };
    else this.forget(key);
    if (event === 'ended' && !countedIn) this.ended.set(key, notification);
    else this.ended.delete(key);
    for (const [other, { at }] of this.ended)
      if (Date.parse(notification.at) - Date.parse(at) > REPEAT_ENDED_MS) this.ended.delete(other);
  }

  /** A receiver that was added, or whose key was corrected, learns of a group that is already open. */
  tellNewReceivers(key: string, stamp: Pick<Notification, 'id' | 'at'>) {
    const group = this.state.announced[key];
    const to = group ? this.receiversOf(group.last).filter((name) => !group.receivers.includes(name)) : [];
    if (!group || to.length === 0) return;
    group.receivers = [...group.receivers, ...to];
    this.enqueue({ ...group.last, ...stamp, event: 'opened' }, to);
  }

  forget(key: string) {
    delete this.state.announced[key];
    this.isUnsaved = true;
  }

  waitingFor(receiver: string): Notification[] {
    return this.state.queue.flatMap(({ notification, to }) => (to.includes(receiver) ? notification : []));
  }

  /** What a receiver that forgets must be told again. A cluster that is no longer watched is left to expire there. */
  toRepeat(receiver: string, watched: string[], now: number): Notification[] {
    const open = Object.values(this.state.announced).flatMap(({ last, receivers }) =>
      receivers.includes(receiver) && watched.some((key) => last.key === `${key}/${last.group.id}`) ? last : [],
    );
    return [...open, ...[...this.ended.values()].filter(({ at }) => now - Date.parse(at) < REPEAT_ENDED_MS)];
  }

  remove(receiver: string, { id }: Notification) {
    for (const entry of this.state.queue)
      if (entry.notification.id === id) entry.to = entry.to.filter((name) => name !== receiver);
    this.state.queue = this.state.queue.filter(({ to }) => to.length > 0);
    this.isUnsaved = true;
  }

  drop(receiver: string, notification: Notification) {
    this.remove(receiver, notification);
    const group = this.state.announced[notification.key];
    if (group && notification.event === 'opened') group.refusedBy = [...(group.refusedBy ?? []), receiver];
    this.onDropped(receiver, notification);
  }

  setFailure(receiver: string, failure: Failure | undefined) {
    const { failures } = this.state;
    const before = failures[receiver];
    if (before?.reason === failure?.reason && before?.retryAt === failure?.retryAt) return;
    if (failure) failures[receiver] = { ...failure, since: before?.since ?? failure.since };
    else delete failures[receiver];
    this.isUnsaved = true;
  }

  private receiversOf({ cluster }: Notification) {
    return this.receivers.filter((each) => (each.cluster ?? cluster) === cluster).map(({ name }) => name);
  }

  private enqueue(notification: Notification, to: string[]) {
    this.isUnsaved = true;
    if (to.length === 0) return;
    this.state.queue.push({ notification, to });
    for (const oldest of this.state.queue.slice(0, -MAX_QUEUED))
      for (const receiver of oldest.to) this.drop(receiver, oldest.notification);
  }
}
