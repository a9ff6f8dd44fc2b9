import { isDeepStrictEqual } from 'node:util';
import { findingId } from '@/lib/diagnosis/finding-id';
import type { Finding, Verdict } from '@/lib/model/finding';
import type { Labels } from '@/lib/model/names';
import type { KubeNode } from '@/lib/model/objects';
import { toTime } from '@/lib/model/primitives';
import type { Silence } from '@/lib/model/silence';
import { SilenceSet } from './silence-set';

/** A new node's components get this many grace periods to start. */
const STARTUP_GRACES = 4;
/** A pod that is starting gets as long, and at least this: the time to pull an image does not depend on --grace. */
const POD_START_MS = 120_000;

/** An agent reads forwarding rules every 30 s, so for this long a pod's coming or going may be missing from them. */
const RULES_LAG_MS = 45_000;

/** Matching many silences against many findings stops after this long, and goes on at the next call. */
const MATCHING_MS = 40;

type Tracked = {
  verdict: Verdict;
  labels: Labels;
  since: number;
  opensAt: number;
  /** It began with a change to a pod, which the node's forwarding rules may yet follow. */
  mayLag: boolean;
  silences: Silence[];
  finding?: Finding;
};

function toFinding(id: string, { verdict, since, opensAt, silences: [longest] }: Tracked, now: number): Finding {
  const finding: Finding = { id, state: now < opensAt ? 'pending' : 'open', since: toTime(since), ...verdict };
  // What begins under a silence still waits out its grace, or every node that starts up would be recorded as faulty.
  if (!longest || (finding.state === 'pending' && since > Date.parse(longest.createdAt))) return finding;
  const { reason, author, expiresAt } = longest;
  return { ...finding, state: 'silenced', silence: { id: longest.id, reason, ...(author && { author }), expiresAt } };
}

/** Turns verdicts into findings: since when each has lasted, and whether it is pending, open or silenced. */
export class FindingTracker {
  readonly silences = new SilenceSet();
  private readonly tracked = new Map<string, Tracked>();
  private readonly idsByNode = new Map<string | null, string[]>();
  private restored = new Map<string, Finding>();
  private readonly changed = new Set<string>();

  constructor(private readonly graceMs: number) {}

  /** Findings from before a restart. Those that the first diagnosis finds again keep their age and skip the grace. */
  restore(findings: Finding[]) {
    this.restored = new Map(findings.map((finding) => [finding.id, finding]));
  }

  setSilences(silences: Silence[]) {
    if (this.silences.replace(silences)) for (const id of this.tracked.keys()) this.changed.add(id);
  }

  /** Whether `takeChanges` has more to give. */
  get isBehind() {
    return this.changed.size > 0;
  }

  /** Gives verdicts their ids, and changes nothing. One that is as before becomes the earlier object, which `update` compares at no cost. */
  identify(clusterKey: string, verdicts: Verdict[]): Map<string, Verdict> {
    return new Map(
      verdicts.map((verdict) => {
        const id = findingId(clusterKey, verdict);
        const earlier = this.tracked.get(id)?.verdict;
        return [id, earlier && isDeepStrictEqual(earlier, verdict) ? earlier : verdict];
      }),
    );
  }

  /** Replaces the verdicts on one node, or with `null` those on the cluster itself. `oldRules`: its forwarding rules are as before. */
  update(
    name: string | null,
    node: KubeNode | undefined,
    current: Map<string, Verdict>,
    now: number,
    oldRules = false,
  ) {
    for (const id of this.idsByNode.get(name) ?? []) {
      if (!current.has(id) && this.tracked.delete(id)) this.changed.add(id);
    }
    if (current.size) this.idsByNode.set(name, [...current.keys()]);
    else this.idsByNode.delete(name);

    const labels = node?.labels ?? {};
    for (const [id, verdict] of current) {
      const tracked = this.tracked.get(id);
      if (tracked?.verdict === verdict && isDeepStrictEqual(tracked.labels, labels)) continue;
      const mayLag = tracked?.mayLag ?? (oldRules && verdict.evidence.some(({ type }) => type === 'rule'));
      const { since, opensAt } =
        tracked && now >= tracked.opensAt ? tracked : this.timing(id, verdict, node, tracked?.since ?? now, mayLag);
      this.tracked.set(id, {
        silences: [],
        ...tracked,
        since,
        opensAt,
        mayLag,
        verdict,
        labels,
      });
      this.changed.add(id);
    }
  }

  openAfterGrace(now: number) {
    for (const [id, { finding, opensAt }] of this.tracked)
      if (finding?.state === 'pending' && now >= opensAt) this.changed.add(id);
  }

  /** What changed since the last call. An undefined value has ended. */
  takeChanges(now: number): Map<string, Finding | undefined> {
    const changes = new Map<string, Finding | undefined>();
    const deadline = this.silences.all.length ? performance.now() + MATCHING_MS : Infinity;
    for (const id of this.changed) {
      this.changed.delete(id);
      const tracked = this.tracked.get(id);
      if (tracked) {
        tracked.silences = this.silences.covering(id, tracked.verdict, tracked.labels);
        const finding = toFinding(id, tracked, now);
        // The state is compared first because thousands may open in one step, and a deep comparison of each is slow.
        const same = finding.state === tracked.finding?.state && isDeepStrictEqual(finding, tracked.finding);
        if (!same) changes.set(id, (tracked.finding = finding));
      } else changes.set(id, undefined);
      if (performance.now() > deadline) break;
    }
    return changes;
  }

  /** By silence id. Unlike a finding's own `silence`, this counts it under every silence that covers it. */
  bySilence(): Map<string, Finding[]> {
    const covered = new Map(this.silences.all.map(({ id }): [string, Finding[]] => [id, []]));
    for (const { finding, silences } of this.tracked.values())
      if (finding) for (const { id } of silences) covered.get(id)?.push(finding);
    return covered;
  }

  findings(): Finding[] {
    return [...this.tracked.values()].flatMap(({ finding }) => finding ?? []);
  }

  private timing(id: string, verdict: Verdict, node: KubeNode | undefined, firstSeen: number, mayLag: boolean) {
    const earlier = this.restored.get(id);
    const since = earlier?.since ? Date.parse(earlier.since) : firstSeen;
    if (earlier && earlier.state !== 'pending') return { since, opensAt: 0 };
    const startup = STARTUP_GRACES * this.graceMs;
    const createdAt = verdict.kind === 'missing-component' && node?.createdAt;
    const nodeStarted = createdAt ? Math.min(Date.parse(createdAt), since) + startup : 0;
    const wait = Math.max(
      this.graceMs,
      verdict.starting ? Math.max(startup, POD_START_MS) : 0,
      mayLag ? RULES_LAG_MS : 0,
    );
    return { since, opensAt: Math.max(since + wait, nodeStarted) };
  }
}
