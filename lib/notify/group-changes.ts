import type { WatchedCluster } from '@/lib/fleet/watched-cluster';
import { compareSeverity, type Finding } from '@/lib/model/finding';
import { groupBy, uniqueBy } from '@/lib/model/group-by';
import { isSeen } from '@/lib/model/sight';
import type { Notification } from './notification';
import type { Announced } from './notification-state';

/** While more findings keep opening, a message waits for a pause this long, so that a mass fault is one message. */
const SETTLE_MS = 2000;
const MAX_SETTLE_MS = 20_000;
/** A group has grown much when it has twice the nodes of its last message, and at least this many more. */
const LEAST_GROWTH = 3;
/** After a start, findings that history could not give back take a while to alert again. */
const STARTUP_MS = 5 * 60_000;

export type GroupChange =
  | { event: 'opened' | 'grew'; id: string; findings: Finding[] }
  | { event: 'ended'; id: string; reason: Notification['reason'] };

const countNodes = (findings: Finding[]) => new Set(findings.map(({ node }) => node)).size;

/** Compares what alerts in one cluster with what was announced. */
export class GroupChanges {
  private readonly lastSeen = new Map<string, { at: number; findings?: Finding[] }>();
  private settling?: { since: number; grewAt: number; size: number };
  private startedAt?: number;

  /** A group ends once none of its findings has alerted for `quietMs`. */
  constructor(
    private readonly cluster: WatchedCluster,
    private readonly quietMs: number,
  ) {}

  /** `announced` is by group id. The caller announces every change that it is given. Groups that open come worst first. */
  next(announced: Map<string, Announced>, now: number): GroupChange[] {
    this.startedAt ??= now;
    const alerting = groupBy(this.cluster.state.alerting(), ({ group }) => group);
    if (alerting.size === 0 && announced.size === 0) return this.settled([], now);
    const all = groupBy(this.cluster.state.findings(), ({ group }) => group);

    const rising = [...alerting].flatMap(([id, findings]) => {
      this.lastSeen.set(id, { at: now, findings });
      const told = announced.get(id)?.last.group.nodeCount;
      if (told !== undefined && countNodes(findings) < Math.max(2 * told, told + LEAST_GROWTH)) return [];
      // The message counts what the group's page shows, which includes findings that will alert in a moment.
      const open = all.get(id)?.filter(({ state }) => state === 'open') ?? [];
      const event = told === undefined ? ('opened' as const) : ('grew' as const);
      return { event, id, findings: uniqueBy([...open, ...findings], (finding) => finding.id) };
    });
    rising.sort((a, b) => compareSeverity(a.findings[0]!, b.findings[0]!) || b.findings.length - a.findings.length);

    for (const id of this.lastSeen.keys()) if (!alerting.has(id) && !announced.has(id)) this.lastSeen.delete(id);
    const ended = [...announced].flatMap(([id, { last }]): GroupChange[] => {
      const reason = alerting.has(id) ? undefined : this.whyEnded(id, last, all.get(id) ?? [], now);
      return reason ? [{ event: 'ended', id, reason }] : [];
    });
    return [...this.settled(rising, now), ...ended];
  }

  isAlerting(id: string, now: number) {
    const seen = this.lastSeen.get(id);
    return seen?.at === now && seen.findings !== undefined;
  }

  private settled<T extends { findings: Finding[] }>(changes: T[], now: number): T[] {
    const size = changes.reduce((sum, { findings }) => sum + findings.length, 0);
    const { since = now, grewAt = now, size: before = 0 } = this.settling ?? {};
    const settling = { since, size, grewAt: size > before ? now : grewAt };
    const waits = size > 0 && now - settling.grewAt < SETTLE_MS && now - since < MAX_SETTLE_MS;
    this.settling = waits ? settling : undefined;
    return waits ? [] : changes;
  }

  private whyEnded(id: string, last: Notification, remaining: Finding[], now: number): Notification['reason'] {
    const seen = this.lastSeen.get(id) ?? { at: now };
    this.lastSeen.set(id, seen);
    const nodes = new Set(seen.findings?.map(({ node }) => node) ?? [last.group.example.node, ...last.nodes]);
    if (remaining.some(({ state, node }) => state === 'silenced' && nodes.has(node))) return 'silenced';
    if (now - seen.at < this.quietMs) return undefined;
    if (!seen.findings && remaining.length > 0 && now - this.startedAt! < STARTUP_MS) return undefined;
    const isInSight = (node: string | null) => {
      const view = node === null ? undefined : this.cluster.state.records.get(node)?.view;
      return node === null || (view !== undefined && isSeen(view) && !view.node?.leaving);
    };
    // A node that has just gone down still counts as live, but its finding is still there too.
    const remains = remaining.some(({ state, node }) => state === 'open' && node !== null && nodes.has(node));
    return [...nodes].every(isInSight) && !remains ? 'cleared' : 'unseen';
  }
}
