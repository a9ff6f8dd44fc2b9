import { LRUCache } from 'lru-cache';
import ms from 'ms';
import type { StoredIncident } from '@/lib/history/history';
import { lastSeenOf, type Outcome } from '@/lib/model/incident';
import type { FrozenNode, Grid, Member, NodeNow, NowSummary, ThenSummary } from '@/lib/model/incident-summary';
import type { Matrix } from '@/lib/model/matrix';
import { Refusal } from '@/lib/model/refusal';
import { untilItsEnd } from '@/lib/model/timeline-until';
import type { Unfolding } from '@/lib/model/unfolding';
import { digest } from '@/lib/views/digest';
import { listGroups } from '@/lib/views/finding-groups';
import { summarizeRow } from '@/lib/views/summaries';
import type { Fleet } from './fleet';
import { IncidentFaults } from './incident-faults';
import { incidentNow, type Baseline } from './incident-now';

export function found<T>(result: T | false | undefined): T {
  if (!result) throw new Refusal('not-found', 'There is no such incident. It may have been deleted.');
  return result;
}

/** All but each finding's text and each node's sockets, which are nearly all of its size. */
function indexOf({ clusterKey, findings, nodes, timelines, matrix, ...about }: StoredIncident) {
  const baseline: Baseline = {
    id: about.id,
    createdAt: about.createdAt,
    cluster: about.cluster,
    clusterKey,
    members: findings.map(({ id, group, node, kind, severity, state, since }) => {
      return { id, group, node, kind, severity, state, since };
    }),
    names: new Set(matrix.rows.flatMap((row) => row.nodes)),
    uids: new Map(nodes.map(({ name, node }) => [name, node?.uid])),
  };
  const summary = {
    ...about,
    unwatchedSince: lastSeenOf(about),
    fleetTimeline: about.fleetTimeline && untilItsEnd(about.fleetTimeline),
    groups: listGroups(findings),
    nodes: nodes.map(({ name }) => name),
  };
  return { baseline, summary, matrix: { columns: matrix.columns, rows: matrix.rows } };
}

const gridOf = ({ columns, rows }: Pick<Matrix, 'columns' | 'rows'>, unfolding: Unfolding) => ({
  columns,
  rows: rows.map((row) => summarizeRow(row, unfolding)),
});

/**
 * Reads incidents in parts. That of a whole fleet unpacks to tens of megabytes, so only one is kept whole, and briefly;
 * polls and pages are answered from a small index. Title and notes are always read afresh, which also notices a deletion.
 */
export class IncidentReader {
  private readonly copies = new LRUCache<string, StoredIncident>({
    max: 1,
    ttl: ms('20s'),
    ttlAutopurge: true,
    ignoreFetchAbort: true,
    fetchMethod: (id) => this.fleet.history.incidents.get(id),
  });
  private readonly indexes = new LRUCache<string, ReturnType<typeof indexOf>>({
    max: 8,
    ignoreFetchAbort: true,
    fetchMethod: async (id) => indexOf(found(await this.copies.fetch(id))),
    dispose: (_, id) => this.faults.forget(id),
  });

  private readonly faults: IncidentFaults;

  constructor(private readonly fleet: Fleet) {
    this.faults = new IncidentFaults(fleet, (id) => this.copies.fetch(id));
  }

  async whole(id: string) {
    const written = await this.written(id);
    const { clusterKey, ...incident } = found(await this.copies.fetch(id));
    return { ...incident, ...written };
  }

  async summary(id: string, unfolding: Unfolding): Promise<ThenSummary> {
    const { summary, matrix, written } = await this.index(id);
    return { ...summary, ...written, matrix: gridOf(matrix, unfolding) };
  }

  async node(id: string, name: string): Promise<FrozenNode> {
    const incident = await this.whole(id);
    const report = incident.nodes.find((node) => node.name === name);
    const findings = report?.findings ?? incident.findings.filter(({ node }) => node === name);
    if (!report && findings.length === 0) throw new Refusal('not-found', `This incident has no node named "${name}".`);
    const timeline = incident.timelines.find(({ node }) => node === name);
    return { name, findings, report, timeline: timeline && untilItsEnd(timeline) };
  }

  async times(id: string) {
    await this.index(id);
    return found(await this.faults.times(id));
  }

  async now(id: string) {
    const { now, members, outcomeOf } = await this.present(id);
    const known = now.unavailable ? [] : members;
    return { ...now, outcomes: Object.fromEntries(known.map((member) => [member.id, outcomeOf(member)])) };
  }

  /** `timesOf` is for those on the page that is asked for. */
  async members(id: string) {
    const { members, outcomeOf, times } = await this.present(id);
    return {
      members: members.map((member) => ({ ...member, outcome: outcomeOf(member) })),
      timesOf: (member: Member) => times.ofFinding(member.id),
    };
  }

  async nowSummary(id: string, unfolding: Unfolding): Promise<NowSummary> {
    const {
      now: { outcomes, findings, matrix, ...now },
      members,
      outcomeOf,
      times,
    } = await this.present(id);
    const counts: Record<string, Partial<Record<Outcome, number>>> = {};
    for (const member of members) {
      const [count, outcome] = [(counts[member.group] ??= {}), outcomeOf(member)];
      count[outcome] = (count[outcome] ?? 0) + 1;
    }
    const groups = listGroups(findings.filter((finding) => !(finding.id in outcomes)));
    const matrixVersion = matrix && digest(gridOf(matrix, unfolding));
    return { ...now, outcomes: counts, times: times.ofGroups(), groups, matrixVersion };
  }

  async nowOfNode(id: string, node: string): Promise<NodeNow> {
    const { gone, times } = await this.present(id);
    const deletedAt = times.deletedAt(node);
    return { gone: gone.has(node) || deletedAt !== undefined, deletedAt };
  }

  async nowMatrix(id: string, unfolding: Unfolding): Promise<Grid> {
    const { matrix } = await incidentNow(this.fleet, (await this.index(id)).baseline);
    return gridOf(matrix ?? { columns: [], rows: [] }, unfolding);
  }

  private async present(id: string) {
    const { baseline, written } = await this.index(id);
    const [{ gone, ...now }, times] = await Promise.all([
      incidentNow(this.fleet, baseline),
      this.faults.times(id).then(found),
    ]);
    /** A finding of which nothing is known today is `unknown`, never `cleared`. */
    function outcomeOf(member: Member): Outcome {
      if (times.deletedAt(member.node)) return 'node-gone';
      const outcome = now.outcomes[member.id] ?? 'unknown';
      return outcome === 'cleared' && times.isStillHeld(member) ? 'open' : outcome;
    }
    return { now: { ...now, ...written }, gone, members: baseline.members, outcomeOf, times };
  }

  private async written(id: string) {
    const { incidents } = this.fleet.history;
    const { createdAt } = found(await incidents.about(id));
    // An Idempotency-Key that is used again after a deletion gives another incident the same id.
    const known = this.indexes.peek(id)?.summary ?? this.copies.peek(id);
    if (known && known.createdAt !== createdAt) for (const cache of [this.indexes, this.copies]) cache.delete(id);
    return found(await incidents.titleAndNotes(id));
  }

  private async index(id: string) {
    const written = await this.written(id);
    return { ...found(await this.indexes.fetch(id)), written };
  }
}
