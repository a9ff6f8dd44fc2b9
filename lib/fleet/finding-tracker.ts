import { isDeepStrictEqual } from 'node:util';
import { findingId } from '@/lib/diagnosis/finding-id';
import type { Finding, Verdict } from '@/lib/model/finding';
import { toTime } from '@/lib/model/primitives';
import type { Silence } from '@/lib/model/silence';

/** A new node's components get this many grace periods to start. */
const STARTUP_GRACES = 4;

type Tracked = { verdict: Verdict; since: number; opensAt: number; finding?: Finding };

/** Turns verdicts into findings: since when each has lasted, and whether it is pending, open or silenced. */
export class FindingTracker {
  private readonly tracked = new Map<string, Tracked>();
  private readonly idsByNode = new Map<string | null, string[]>();
  private restored = new Map<string, Finding>();
  private silences = new Map<string, NonNullable<Finding['silence']>>();
  private readonly touched = new Set<string>();

  constructor(private readonly graceMs: number) {}

  /** Findings from before a restart. Those that the first diagnosis finds again keep their age and skip the grace. */
  restore(findings: Finding[]) {
    this.restored = new Map(findings.map((finding) => [finding.id, finding]));
  }

  setSilences(silences: Silence[]) {
    const byExpiry = silences.toSorted((a, b) => Date.parse(a.expiresAt) - Date.parse(b.expiresAt));
    const next = new Map(
      byExpiry.flatMap(({ findings, id, reason, author, expiresAt }) =>
        findings.map((finding) => [finding, { id, reason, ...(author && { author }), expiresAt }] as const),
      ),
    );
    for (const id of [...this.silences.keys(), ...next.keys()]) {
      if (this.tracked.has(id) && this.silences.get(id)?.id !== next.get(id)?.id) this.touched.add(id);
    }
    this.silences = next;
  }

  /** Replaces the verdicts on one node, or with `null` those on the cluster itself. */
  update(clusterKey: string, node: { name: string; createdAt?: string } | null, verdicts: Verdict[], now: number) {
    const name = node && node.name;
    const current = new Map(verdicts.map((verdict) => [findingId(clusterKey, verdict), verdict]));
    for (const id of this.idsByNode.get(name) ?? []) {
      if (!current.has(id) && this.tracked.delete(id)) this.touched.add(id);
    }
    if (current.size) this.idsByNode.set(name, [...current.keys()]);
    else this.idsByNode.delete(name);

    for (const [id, verdict] of current) {
      const tracked = this.tracked.get(id);
      if (isDeepStrictEqual(tracked?.verdict, verdict)) continue;
      this.tracked.set(id, { ...(tracked ?? this.begin(id, verdict, node?.createdAt, now)), verdict });
      this.touched.add(id);
    }
  }

  /** Opens what has outlasted its grace. */
  ripen(now: number) {
    for (const [id, { finding, opensAt }] of this.tracked)
      if (finding?.state === 'pending' && now >= opensAt) this.touched.add(id);
  }

  /** What changed since the last call. An undefined value has ended. */
  takeChanges(now: number): Map<string, Finding | undefined> {
    const changes = new Map<string, Finding | undefined>();
    for (const id of this.touched) {
      const tracked = this.tracked.get(id);
      if (tracked) {
        const silence = this.silences.get(id);
        const state = silence ? 'silenced' : now < tracked.opensAt ? 'pending' : 'open';
        tracked.finding = { id, state, since: toTime(tracked.since), ...tracked.verdict, ...(silence && { silence }) };
      }
      changes.set(id, tracked?.finding);
    }
    this.touched.clear();
    return changes;
  }

  findings(): Finding[] {
    return [...this.tracked.values()].flatMap(({ finding }) => finding ?? []);
  }

  private begin(id: string, verdict: Verdict, nodeCreatedAt: string | undefined, now: number) {
    const earlier = this.restored.get(id);
    const since = earlier?.since ? Date.parse(earlier.since) : now;
    if (earlier && earlier.state !== 'pending') return { since, opensAt: 0 };
    const starting = verdict.kind === 'missing-component' && nodeCreatedAt;
    const started = starting ? Math.min(Date.parse(nodeCreatedAt), now) + STARTUP_GRACES * this.graceMs : 0;
    return { since, opensAt: Math.max(since + this.graceMs, started) };
  }
}
