import type { Logger } from 'pino';
import type { WatchedCluster } from '@/lib/fleet/watched-cluster';
import type { History } from '@/lib/history/history';
import type { ReceiverStatus } from '@/lib/model/cluster';
import { uniqueBy } from '@/lib/model/group-by';
import { Announcer, type AnnouncerOptions } from './announce';
import { Delivery } from './delivery';
import type { Notification } from './notification';
import { Outbox } from './outbox';
import type { Receiver } from './receivers/receiver';
import { SharedState } from './shared-state';

export type NotifierOptions = Omit<AnnouncerOptions, 'onChange'> & {
  history: History;
  clusters: WatchedCluster[];
  receivers: Receiver[];
  log: Pick<Logger, 'info' | 'warn' | 'error'>;
};

/**
 * Tells the receivers, and the log, when a group opens, grows much and ends.
 * - A message is stored before it is sent, and stays until its receiver has taken it. After a crash it may come twice.
 * - While a cluster cannot be seen whole, none of its groups opens or ends.
 */
export class Notifier {
  private readonly outbox: Outbox;
  private readonly shared: SharedState;
  private readonly deliveries: Delivery[];
  private readonly announcers = new Map<WatchedCluster, Announcer>();
  private readonly dropped = new Map<string, number>();
  private stopped = false;

  constructor(private readonly options: NotifierOptions) {
    const { receivers, history, now, log } = options;
    this.outbox = new Outbox(receivers, (receiver, { event, cluster, group }) => {
      this.dropped.set(receiver, (this.dropped.get(receiver) ?? 0) + 1);
      log.error({ receiver, event, cluster, group: group.id }, 'notification dropped');
    });
    const onChange = (change: Notification) => this.logChange(change);
    // The demo's faults must never page anyone.
    for (const cluster of options.clusters.filter((each) => each.summary().source !== 'demo'))
      this.announcers.set(cluster, new Announcer(cluster, this.outbox, { ...options, onChange }));
    const names = receivers.map(({ name }) => name);
    this.shared = new SharedState(history, this.outbox, names, now, (err) => log.error({ err }, 'history failed'));
    this.deliveries = receivers.map(
      (receiver) =>
        new Delivery(receiver, this.outbox, {
          now,
          watched: () => options.clusters.flatMap(({ key }) => key ?? []),
          save: async () => (await this.shared.save()) && !this.stopped,
          onFailure: (receiver, reason) =>
            reason
              ? log.warn({ receiver, reason }, 'receiver failing')
              : log.info({ receiver }, 'receiver works again'),
        }),
    );
  }

  /** To be called about twice a second, one call at a time. It does not wait for the receivers. */
  async step() {
    if (this.stopped || !(await this.shared.takeTurn())) return;
    // Two contexts may lead to one cluster.
    const current = [...this.announcers].filter(([cluster]) => cluster.isCurrent);
    for (const [, announcer] of uniqueBy(current, ([cluster]) => cluster.key))
      await announcer.announce().catch((err: unknown) => this.options.log.error({ err }, 'notifying failed'));
    if (await this.shared.save()) for (const delivery of this.deliveries) void delivery.run();
  }

  /** Resolves once no message is on its way. */
  async idle() {
    await Promise.all(this.deliveries.map(({ running }) => running));
  }

  /** Waits for the messages that are on their way, so that the next start does not send them again. */
  stop() {
    this.stopped = true;
    return this.idle();
  }

  /** The counts of what was sent and dropped are this process's own. */
  receivers(): ReceiverStatus[] {
    return this.deliveries.map(({ receiver: { name }, sent }) => {
      const failure = this.outbox.state.failures[name];
      return {
        name,
        waiting: this.outbox.waitingFor(name).length,
        sent,
        dropped: this.dropped.get(name) ?? 0,
        failure: failure && { reason: failure.reason, since: failure.since },
      };
    });
  }

  private logChange({ event, cluster, group, namespace, reason, url }: Notification) {
    const { id, kind, severity, title, nodeCount, firstNodes } = group;
    this.options.log[event === 'ended' ? 'info' : 'warn'](
      { cluster, group: id, kind, severity, title, nodeCount, firstNodes, namespace, reason, url },
      `group ${event}`,
    );
  }
}
