import ms from 'ms';
import type { StoredFault, StoredFaults } from '@/lib/history/database/stored-faults';
import { WHOLE_CLUSTER } from '@/lib/history/database/tables';
import type { Endings, Period } from '@/lib/history/reading/endings';
import type { Finding, FindingKind } from '@/lib/model/finding';
import { lastSeenOf, type Frozen } from '@/lib/model/incident';
import type { EvidenceSource } from '@/lib/model/incident-times';
import type { NodeView } from '@/lib/model/node-view';
import type { NodeEvent } from '@/lib/model/objects';
import type { NodeTimeline } from '@/lib/model/timeline';
import type { Timelines } from './cluster';
import { squatterOf } from './incident-squatter';

/** A change that shows this soon after a gap happened during the gap. */
const AFTER_GAP_MS = ms('2s');
/** An agent reports these only after repeated probes, or at its next reading of the rules. */
const SLOW_KINDS: FindingKind[] = ['probe-failing', 'listener-stalled', 'stale-forward', 'missing-forward'];
const SLOW_MS = ms('1m');

/** Since when Portlight had not been seeing the node, if it began to see it just before `at`. */
export function unseenSince({ gaps, nodes }: Endings, { node, kind }: Pick<Finding, 'node' | 'kind'>, at: number) {
  const all: Period[] = [...gaps, ...(kind === 'agent-silent' ? [] : (nodes.get(node ?? WHOLE_CLUSTER)?.gaps ?? []))];
  const delay = SLOW_KINDS.includes(kind) ? SLOW_MS : AFTER_GAP_MS;
  let since = at;
  for (const gap of all.sort((a, b) => b.to - a.to)) if (gap.from < since && since <= gap.to + delay) since = gap.from;
  return since < at ? since : undefined;
}

/** Since when all of a fault's processes have run. A holder that started after its victim proves nothing: the victim had a port then. */
function processStart({ kind, evidence, subject }: Finding, view?: NodeView): string | undefined {
  if (kind === 'duplicate-owner') {
    const starts = evidence.flatMap(({ type, at }) => (type === 'process' && at) || []);
    return starts.length > 1 ? starts.sort((a, b) => Date.parse(b) - Date.parse(a))[0] : undefined;
  }
  if (kind !== 'port-conflict' || !view) return undefined;
  const owners = [...view.instances, ...view.listeners.flatMap((listener) => listener.owners)];
  const holder = owners.find(({ pid }) => evidence.some((item) => item.type === 'socket' && item.pid === pid));
  const victim = owners.find(({ component, pid }) => component === subject && pid !== holder?.pid);
  return Date.parse(holder?.startedAt ?? '') <= Date.parse(victim?.startedAt ?? '') ? victim?.startedAt : undefined;
}

const isEvidenceOf = ({ evidence, ports }: Finding, { reason, message }: NodeEvent) =>
  evidence.some(({ type, text }) => type === 'event' && text.startsWith(reason)) &&
  ports.some(({ port }) => new RegExp(`\\b${port}\\b`).test(message));

/** A bind error's event may reach the server before the agent's next scan does. This time is the server's own. */
function firstEventSeen(finding: Finding, seenAt: number, timeline?: NodeTimeline): number | undefined {
  const earlierEnds = (timeline?.findings ?? []).flatMap(({ id, to }) =>
    id === finding.id && to ? Date.parse(to) : [],
  );
  const from = Math.max(seenAt - SLOW_MS, ...earlierEnds.filter((end) => end <= seenAt));
  return timeline?.events
    .filter((event) => isEvidenceOf(finding, event))
    .map(({ at }) => Date.parse(at))
    .find((at) => at >= from && at < seenAt);
}

/** The moments at which the node itself says that the fault was there. */
function evidenceTimes(finding: Finding, view?: NodeView): { at: number; source: EvidenceSource }[] {
  const times: [string | undefined, EvidenceSource][] = [[processStart(finding, view), 'process']];
  for (const { type, at } of finding.evidence) if (type === 'event' || type === 'log') times.push([at, type]);
  for (const event of view?.events ?? []) if (isEvidenceOf(finding, event)) times.push([event.firstAt, 'event']);
  return times.flatMap(([at, source]) => (at ? { at: Date.parse(at), source } : []));
}

/** Nodes' clocks may be wrong, so their evidence counts only for the time in which Portlight did not see. */
function onsetOf(finding: Finding, seenAt: number, unseenFrom: number | undefined, view?: NodeView) {
  const lastHeard = finding.kind === 'agent-silent' && finding.evidence[0]?.at;
  if (lastHeard) return { began: Math.min(seenAt, Date.parse(lastHeard)) };
  if (unseenFrom === undefined) return { began: seenAt };
  const [first] = evidenceTimes(finding, view)
    .filter(({ at }) => at >= unseenFrom && at < seenAt)
    .sort((a, b) => a.at - b.at);
  return { began: first?.at ?? seenAt, atLeast: true, datedBy: first?.source };
}

/** When each of an incident's faults began. Without `timelines`, as for an import, none was seen to begin. */
export async function findOnsets(frozen: Frozen, clusterKey: string, timelines?: Timelines): Promise<StoredFaults> {
  const frozenAt = Date.parse(lastSeenOf(frozen) ?? frozen.asOf);
  const seenAt = ({ since }: Finding) => (since ? Date.parse(since) : frozenAt);
  const nodes = frozen.matrix.rows.flatMap((row) => row.nodes);
  const first = frozen.findings.reduce((least, finding) => Math.min(least, seenAt(finding)), frozenAt);
  const before = await timelines?.endings(nodes, first - 2 * SLOW_MS, Date.parse(frozen.asOf));
  const views = new Map<string | null, NodeView>(frozen.nodes.map((node) => [node.name, node]));
  const timelineOf = new Map<string | null, NodeTimeline>(frozen.timelines.map((it) => [it.node, it]));

  const faults = frozen.findings.map((finding): StoredFault => {
    const { id, group, node, kind } = finding;
    const found = seenAt(finding);
    const began = firstEventSeen(finding, found, timelineOf.get(node)) ?? found;
    const unseenFrom = before
      ? (unseenSince(before, finding, found) ?? unseenSince(before, finding, began))
      : -Infinity;
    const onset = onsetOf(finding, began, unseenFrom, views.get(node));
    return { id, group, node, kind, ...onset, squatter: squatterOf(finding), periods: [] };
  });
  return { clusterKey, frozenAt, readUntil: frozenAt, nodes, deleted: [], faults };
}
