import { setImmediate as nextTurn } from 'node:timers/promises';
import ms from 'ms';
import type { Catalog } from '@/lib/catalog/catalog';
import { isFault, type Finding } from '@/lib/model/finding';
import { MAX_INCIDENT_NODES, type Frozen, type NewIncident } from '@/lib/model/incident';
import { InputError } from '@/lib/model/input-error';
import type { NodeTimeline } from '@/lib/model/timeline';
import { Refusal } from '@/lib/model/refusal';
import { untilItsEnd } from '@/lib/model/timeline-until';
import { listGroups, sortFindings } from '@/lib/views/finding-groups';
import { commonOf } from '@/lib/views/leads/common';
import { buildMatrix } from '@/lib/views/matrix';
import { nodeReports } from '@/lib/views/node-report';
import { select } from '@/lib/views/selection';
import type { Snapshot } from '@/lib/views/snapshot';
import type { Cluster } from './cluster';

/** A frozen timeline reaches this far back before the first finding, to show what changed just before. */
const LEAD_UP_MS = ms('1h');
/** Finding a group's leads takes up to half a second on a large fleet. */
const GROUPS_WITH_LEADS = 10;

/** The matrix of some nodes alone. */
export async function matrixOf(snapshot: Snapshot, nodes: Set<string>, findings: Finding[], catalog: Catalog) {
  const part = { ...snapshot, rows: snapshot.rows.filter(({ name }) => nodes.has(name)), findings };
  return { ...(await buildMatrix(part, {}, catalog)), totalNodes: snapshot.rows.length };
}

async function choose(snapshot: Snapshot, { nodes = [], groups, findings: ids, filter }: NewIncident) {
  const existing = new Set(snapshot.rows.map(({ name }) => name));
  const absent = nodes.filter((name) => !existing.has(name));
  if (absent.length)
    throw new InputError(`This cluster has no node named ${absent.map((name) => `"${name}"`).join(', ')}.`);

  const [chosenIds, chosenGroups, chosenNodes] = [new Set(ids), new Set(groups), new Set<string | null>(nodes)];
  const byId = chosenIds.size + chosenGroups.size > 0;
  // An empty list beside `nodes` is a choice too: the nodes, without any of their findings.
  const none = !byId && nodes.length > 0 && (groups ?? ids) !== undefined;
  const chosen = (finding: Finding) => {
    const onNodes = nodes.length === 0 || chosenNodes.has(finding.node);
    if (byId) return chosenIds.has(finding.id) || (onNodes && chosenGroups.has(finding.group));
    return nodes.length ? onNodes && !none : isFault(finding);
  };
  const selection = filter && (await select(snapshot, filter));
  const findings = sortFindings((selection ?? snapshot).findings.filter(chosen));
  if (byId && findings.length === 0) {
    throw new InputError(
      'These findings have cleared. Select a moment on the timeline when they were open, and try again.',
    );
  }
  const names = [...new Set([...nodes, ...findings.flatMap(({ node }) => node ?? [])])];
  // Filters that show no fault are about their nodes.
  return {
    findings,
    names: names.length || findings.length ? names : (selection?.nodes.map(({ row }) => row.name) ?? []),
  };
}

async function leadsOf(snapshot: Snapshot, groups: { id: string }[]) {
  const leads: Record<string, string[]> = {};
  for (const { id } of groups.slice(0, GROUPS_WITH_LEADS))
    leads[id] = (await commonOf(snapshot, id)).map(({ text }) => text);
  return leads;
}

/** Copies all that an incident shows, so that it needs neither the cluster nor its history again. */
export async function freeze(cluster: Cluster, request: NewIncident, catalog: Catalog): Promise<Frozen> {
  const snapshot = await cluster.snapshot(request.at ? Date.parse(request.at) : undefined);
  const { asOf, past, unwatchedSince } = snapshot.moment;
  if (!past && !unwatchedSince && ['connecting', 'lost'].includes(cluster.summary().connection.state))
    throw new Refusal('unavailable', `Nothing has been read from ${cluster.name} yet, so there is nothing to freeze.`);
  const { findings, names } = await choose(snapshot, request);
  await nextTurn();
  const groups = listGroups(findings);
  await nextTurn();
  // Each group's first nodes go before the rest, so that a fault on thousands of nodes crowds out no other.
  const wanted = [...(request.nodes ?? []), ...groups.flatMap(({ firstNodes }) => firstNodes), ...names];
  const kept = new Set([...new Set(wanted)].slice(0, MAX_INCIDENT_NODES));
  const detailed = names.filter((name) => kept.has(name));
  const chosen = new Set(findings);
  const leftOut = new Set(
    snapshot.findings.filter((it) => kept.has(it.node ?? '') && !chosen.has(it)).map(({ id }) => id),
  );
  const isKept = ({ id }: { id: string }) => !leftOut.has(id);
  const nodes = await nodeReports({ ...snapshot, findings: snapshot.findings.filter(isKept) }, detailed, catalog);
  const matrix = await matrixOf(snapshot, new Set(names), findings, catalog);
  await nextTurn();

  const to = Date.parse(asOf);
  const firstSeen = findings.reduce((first, { since = asOf }) => Math.min(first, Date.parse(since)), to);
  const range = { to, span: to - firstSeen + LEAD_UP_MS };
  const timelines: NodeTimeline[] = [];
  for (const name of detailed) {
    const timeline = await cluster.timelines?.node(name, range);
    if (timeline) {
      // History holds an event's latest count, and the report its count then.
      const then = nodes.find((report) => report.name === name)?.events;
      const events = timeline.events.map((event) => ({ ...event, ...then?.find(({ id }) => id === event.id) }));
      timelines.push(untilItsEnd({ ...timeline, events, findings: timeline.findings.filter(isKept) }));
    }
    // SQLite answers without leaving the event loop's turn.
    await nextTurn();
  }
  const fleetTimeline = await cluster.timelines?.fleet(range);
  return {
    asOf,
    unwatchedSince,
    findings,
    leads: await leadsOf(snapshot, groups),
    nodes,
    omittedNodes: names.length - detailed.length,
    matrix,
    timelines,
    fleetTimeline: fleetTimeline && untilItsEnd(fleetTimeline),
  };
}
