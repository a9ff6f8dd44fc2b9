import { isFault, type Finding } from '@/lib/model/finding';
import { AGENT_ABSENCE_MS, isDownOrLeaving, isRoutine, longestPending, type Circumstances } from './routine-work';

export const DEFAULT_NOTIFY_AFTER_MS = 60_000;
/** A component that goes missing this often in a row is in a crash loop. A rollout and its rollback make two. */
const CRASH_LOOP = 3;
/** Findings that appear this soon after the start may be older than the server, and keep the age that history gave them. */
const STARTUP_MS = 10_000;

type Timed = {
  finding: Finding;
  /** When it last appeared, and when it first did in this row of appearances. */
  since: number;
  firstSince: number;
  appearances: number;
  goneAt?: number;
  /** The last moment at which routine work explained it. */
  routineAt: number;
  due: boolean;
};

const isCrashLoop = ({ appearances }: Timed) => appearances >= CRASH_LOOP;

/**
 * Which findings are worth a page. The metrics and the notifications both ask here.
 * - Each finding is timed by itself, so many short ones in a row never add up.
 * - When routine work ends, or a node comes back, the wait begins again.
 * - A component in a crash loop is timed from its first crash, and alerts also in the moments when it runs.
 */
export class AlertTracker {
  private readonly timed = new Map<string, Timed>();
  private readonly waitMs: number;
  /** A component that has run for this long is no longer in a crash loop. */
  private readonly recoveryMs: number;
  private startedAt?: number;

  constructor({ graceMs, notifyAfterMs = DEFAULT_NOTIFY_AFTER_MS }: { graceMs: number; notifyAfterMs?: number }) {
    this.waitMs = graceMs + notifyAfterMs;
    this.recoveryMs = 2 * Math.max(graceMs, notifyAfterMs);
  }

  /** Takes all of the cluster's findings, about twice a second while it is seen whole. */
  update(findings: Finding[], circumstancesOf: (finding: Finding) => Circumstances, now: number) {
    this.startedAt ??= now;
    const present = new Set(findings.filter(isFault).map((finding) => this.see(finding, now)));
    for (const [id, timed] of this.timed) {
      if (!present.has(timed)) timed.goneAt ??= now;
      const isOver = timed.finding.kind !== 'missing-component' || now - (timed.goneAt ?? now) >= this.recoveryMs;
      if (timed.goneAt !== undefined && isOver) this.timed.delete(id);
      else this.judge(timed, circumstancesOf(timed.finding), now);
    }
  }

  /** Silences are not applied. */
  due(): Finding[] {
    return [...this.timed.values()].flatMap((timed) =>
      timed.due && (timed.goneAt === undefined || isCrashLoop(timed)) ? timed.finding : [],
    );
  }

  private see(finding: Finding, now: number): Timed {
    let timed = this.timed.get(finding.id);
    // A pod that is starting again has been replaced, and has not crashed.
    if (!timed || (timed.goneAt !== undefined && finding.starting)) {
      const since = finding.since && now - this.startedAt! < STARTUP_MS ? Date.parse(finding.since) : now;
      timed = { finding, since, firstSince: since, appearances: 1, routineAt: -Infinity, due: false };
      this.timed.set(finding.id, timed);
    } else if (timed.goneAt !== undefined) {
      Object.assign(timed, { since: now, appearances: timed.appearances + 1, goneAt: undefined });
    }
    timed.finding = finding;
    return timed;
  }

  private judge(timed: Timed, circumstances: Circumstances, now: number) {
    const { finding } = timed;
    const { view, pending } = circumstances;
    if (isDownOrLeaving(circumstances) || (finding.node && !view)) {
      Object.assign(timed, { since: now, firstSince: now, appearances: 1, due: false });
      return;
    }
    // Cordoning a faulty node does not end its alert. Pending pods come and go, so they are judged anew each time.
    if (timed.due && !pending) return;
    if (timed.goneAt !== undefined) return;

    const ownAge = now - (isCrashLoop(timed) ? timed.firstSince : timed.since);
    const age = pending ? Math.min(ownAge, longestPending(pending.pods, now)) : ownAge;
    const routine = isRoutine(finding, age, circumstances, now);
    if (routine) timed.routineAt = now;
    const wait = finding.kind === 'agent-silent' ? Math.max(AGENT_ABSENCE_MS, this.waitMs) : this.waitMs;
    const isOpen = finding.state !== 'pending' || (isCrashLoop(timed) && !finding.starting);
    timed.due = isOpen && !routine && age >= wait && now - timed.routineAt >= this.waitMs;
  }
}
