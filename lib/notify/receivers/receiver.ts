import type { Notification } from '@/lib/notify/notification';

/** Where notifications go. Its methods reject with a DeliveryError. */
export interface Receiver {
  /** Stands for it in logs, metrics and the stored queue, so a corrected URL gets what has waited. */
  name: string;
  /** The one cluster that it serves, if not all. */
  cluster?: string;
  send(notification: Notification): Promise<void>;
  /** For a receiver that forgets: called every minute, with the groups that are open or have just ended. */
  repeat?(notifications: Notification[]): Promise<void>;
  /** The least time between two messages. */
  pauseMs?: number;
}
