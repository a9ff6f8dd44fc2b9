import { setImmediate as nextTurn } from 'node:timers/promises';
import ms from 'ms';
import type { Catalog } from '@/lib/catalog/catalog';
import { isFault, type Finding } from '@/lib/model/finding';
import { MAX_INCIDENT_NODES, type Frozen, type NewIncident } from '@/lib/model/incident';
import { InputError } from '@/lib/model/input-error';
import { listGroups, sortFindings } from '@/lib/views/finding-groups';
import { buildMatrix } from '@/lib/views/matrix';
import { nodeReports } from '@/lib/views/node-report';
import type { Snapshot } from '@/lib/views/snapshot';
import type { Cluster } from './cluster';

/** A frozen timeline reaches this far back before the first finding, to show what changed just before. */
const LEAD_UP_MS = ms('1h');

/** The matrix of some nodes alone. */
export async function matrixOf(snapshot: Snapshot, nodes: Set<string>, findings: Finding[], catalog: Catalog) {
  const part = { ...snapshot, rows: snapshot.rows.filter(({ name }) => nodes.has(name)), findings };
  return { ...(await buildMatrix(part, {}, catalog)), totalNodes: snapshot.rows.length };
}

function choose(snapshot: Snapshot, { nodes = [], groups, findings: ids = [] }: NewIncident) {
  const existing = new Set(snapshot.rows.map(({ name }) => name));
  const absent = nodes.filter((name) => !existing.has(name));
  if (absent.length)
    throw new InputError(`This cluster has no node named ${absent.map((name) => `"${name}"`).join(', ')}.`);

  const [chosenIds, chosenGroups, chosenNodes] = [new Set(ids), new Set(groups), new Set<string | null>(nodes)];
  const byId = chosenIds.size + chosenGroups.size > 0;
  const chosen = (finding: Finding) => {
    const onNodes = nodes.length === 0 || chosenNodes.has(finding.node);
    if (byId) return chosenIds.has(finding.id) || (onNodes && chosenGroups.has(finding.group));
    return nodes.length ? onNodes : isFault(finding);
  };
  const findings = sortFindings(snapshot.findings.filter(chosen));
  if (byId && findings.length === 0) {
    throw new InputError(
      'These findings have cleared. Select a moment on the timeline when they were open, and try again.',
    );
  }
  return { findings, names: [...new Set([...nodes, ...findings.flatMap(({ node }) => node ?? [])])] };
}

/** Copies all that an incident shows, so that it needs neither the cluster nor its history again. */
export async function freeze(cluster: Cluster, request: NewIncident, catalog: Catalog): Promise<Frozen> {
  const snapshot = await cluster.snapshot(request.at ? Date.parse(request.at) : undefined);
  const { findings, names } = choose(snapshot, request);
  // Each group's first nodes go before the rest, so that a fault on thousands of nodes crowds out no other.
  const wanted = [...(request.nodes ?? []), ...listGroups(findings).flatMap(({ firstNodes }) => firstNodes), ...names];
  const kept = new Set([...new Set(wanted)].slice(0, MAX_INCIDENT_NODES));
  const detailed = names.filter((name) => kept.has(name));
  const nodes = await nodeReports(snapshot, detailed, catalog);
  const matrix = await matrixOf(snapshot, new Set(names), findings, catalog);

  const { asOf } = snapshot.moment;
  const to = Date.parse(asOf);
  const firstSeen = findings.reduce((first, { since = asOf }) => Math.min(first, Date.parse(since)), to);
  const range = { to, span: to - firstSeen + LEAD_UP_MS };
  const timelines = [];
  for (const name of detailed) {
    if (cluster.timelines) timelines.push(await cluster.timelines.node(name, range));
    // SQLite answers without leaving the event loop's turn.
    await nextTurn();
  }
  const fleetTimeline = await cluster.timelines?.fleet(range);
  return { asOf, findings, nodes, omittedNodes: names.length - detailed.length, matrix, timelines, fleetTimeline };
}
