import { randomUUID } from 'node:crypto';
import type { WatchedCluster } from '@/lib/fleet/watched-cluster';
import type { Finding } from '@/lib/model/finding';
import { compareNames } from '@/lib/model/names';
import { groupPath } from '@/lib/model/paths';
import { toTime } from '@/lib/model/primitives';
import { listGroups } from '@/lib/views/finding-groups';
import { owningNamespace, sidesOf } from '@/lib/views/group-facts';
import { commonOf } from '@/lib/views/leads/common';
import { GroupChanges } from './group-changes';
import type { Notification } from './notification';
import type { Announced } from './notification-state';
import type { Outbox } from './outbox';

/** Of the groups that open together, this many get a message, and the last of them counts the rest. */
const MAX_OPENED_AT_ONCE = 10;
/** A mass fault must not flood the API server with Events. */
const MAX_EVENT_NODES = 100;

export type AnnouncerOptions = {
  notifyAfterMs: number;
  /** Without it, links are only paths. */
  baseUrl?: string;
  now(): number;
  onChange(notification: Notification): void;
};

/** Turns the changes of one cluster's groups into notifications. */
export class Announcer {
  private readonly changes: GroupChanges;

  constructor(
    private readonly cluster: WatchedCluster,
    private readonly outbox: Outbox,
    private readonly options: AnnouncerOptions,
  ) {
    this.changes = new GroupChanges(cluster, options.notifyAfterMs);
  }

  /** A group that was only counted opens anew when it grows, or when the group that counted it ends. */
  async announce() {
    const { outbox } = this;
    const now = this.options.now();
    const stamp = () => ({ id: randomUUID(), at: toTime(now) });
    const ending = ({ last }: Announced, reason: Notification['reason']): Notification => ({
      ...last,
      ...stamp(),
      event: 'ended',
      reason,
      alsoOpened: undefined,
    });
    const announced = new Map<string, Announced>();
    for (const each of Object.values(outbox.state.announced)) {
      const { key, group, cluster } = each.last;
      if (key === this.keyOf(group.id)) announced.set(group.id, each);
      // The cluster was built anew under its old name.
      else if (cluster === this.cluster.name) this.tell(ending(each, 'unseen'), each.countedIn);
    }
    const changes = this.changes.next(announced, now);
    const opening = changes.filter(({ event }) => event === 'opened');
    const counted = new Set(opening.slice(MAX_OPENED_AT_ONCE));
    const countsThem = counted.size ? opening[MAX_OPENED_AT_ONCE - 1] : undefined;

    for (const change of changes) {
      const before = announced.get(change.id);
      if (change.event === 'grew' && before?.countedIn) {
        outbox.forget(before.last.key);
        continue;
      }
      const countedIn = counted.has(change) ? this.keyOf(countsThem!.id) : before?.countedIn;
      const notification: Notification =
        change.event === 'ended'
          ? ending(before!, change.reason)
          : { ...(await this.describe(change.findings, !countedIn, before)), ...stamp(), event: change.event };
      if (change === countsThem) notification.alsoOpened = counted.size;
      this.tell(notification, countedIn);
    }
    for (const [id, { last, countedIn }] of announced) {
      if (!this.changes.isAlerting(id, now)) continue;
      if (!countedIn) outbox.tellNewReceivers(last.key, stamp());
      else if (!outbox.state.announced[countedIn]) outbox.forget(last.key);
    }
  }

  private tell(notification: Notification, countedIn?: string) {
    this.outbox.announce(notification, countedIn);
    this.options.onChange(notification);
  }

  private keyOf(group: string) {
    return `${this.cluster.key}/${group}`;
  }

  private async describe(findings: Finding[], withLeads: boolean, before?: Announced) {
    const { cluster } = this;
    const group = listGroups(findings)[0]!;
    const { example } = group;
    const view = cluster.state.records.get(example.node ?? '')?.view;
    const nodes = [...new Set(findings.flatMap(({ node }) => node ?? []))].sort(compareNames);
    return {
      cluster: cluster.name,
      key: this.keyOf(group.id),
      group,
      url: (this.options.baseUrl ?? '') + groupPath(cluster.name, group.id),
      ...sidesOf(example),
      // Receivers route by it, so it stays what it was when the group opened.
      namespace: before ? before.last.namespace : owningNamespace(example, view),
      common: withLeads ? await commonOf(await cluster.snapshot(), group.id) : [],
      nodes: nodes.slice(0, MAX_EVENT_NODES),
    };
  }
}
