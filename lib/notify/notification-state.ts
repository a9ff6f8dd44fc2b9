import type { Notification } from './notification';

/** A group that has opened and not yet ended. */
export type Announced = {
  last: Notification;
  /** The receivers that were told, or will be. */
  receivers: string[];
  /** Those that refused it. They are tried again after a restart, which may have corrected a key. */
  refusedBy?: string[];
  /** The key of the group whose message counts this one among many. */
  countedIn?: string;
};

export type Failure = { reason: string; since: string; retryAt?: number };

/** All that must outlast a restart, and that the next replica takes over. It is stored as JSON. */
export type NotificationState = {
  /** By the notifications' `key`. */
  announced: Record<string, Announced>;
  /** Oldest first, each with the receivers that lack it. */
  queue: { notification: Notification; to: string[] }[];
  /** By receiver, while its last attempt has failed. `retryAt` is from its Retry-After. */
  failures: Record<string, Failure>;
};

export const emptyState = (): NotificationState => ({ announced: {}, queue: [], failures: {} });

/** Makes a stored state fit this server's receivers, and adds what the server did while it could not read the database. */
export function resume(stored: NotificationState, own: NotificationState, receivers: string[]): NotificationState {
  const queued = new Map([...stored.queue, ...own.queue].map((entry) => [entry.notification.id, entry]));
  const queue = [...queued.values()]
    .map(({ notification, to }) => ({ notification, to: to.filter((name) => receivers.includes(name)) }))
    .filter(({ to }) => to.length > 0);
  const announced = Object.entries({ ...stored.announced, ...own.announced }).map(([key, { refusedBy, ...group }]) => [
    key,
    { ...group, receivers: group.receivers.filter((name) => receivers.includes(name) && !refusedBy?.includes(name)) },
  ]);
  const failures = Object.entries({ ...stored.failures, ...own.failures }).filter(([name]) =>
    queue.some(({ to }) => to.includes(name)),
  );
  return { announced: Object.fromEntries(announced), queue, failures: Object.fromEntries(failures) };
}
