import type { StoredIncident } from '@/lib/history/history';
import { IMPORT_PREFIX } from '@/lib/model/paths';
import type { IncidentNow } from '@/lib/model/incident';
import { sortFindings } from '@/lib/views/finding-groups';
import type { Fleet } from './fleet';
import { matrixOf } from './incident-freeze';

const unavailable = (why: string): IncidentNow => ({ unavailable: why, outcomes: {}, findings: [] });

export async function incidentNow(fleet: Fleet, incident: StoredIncident): Promise<IncidentNow> {
  if (incident.clusterKey.startsWith(IMPORT_PREFIX))
    return unavailable('It was made from an import, which has no present.');
  const cluster = fleet.clusters().find(({ key }) => key === incident.clusterKey);
  if (!cluster) return unavailable(`This server no longer watches ${incident.cluster}.`);
  const { state } = cluster.summary().connection;
  if (state === 'lost' || state === 'connecting')
    return unavailable(`${cluster.name} cannot be reached at the moment.`);

  const snapshot = await cluster.snapshot();
  const names = new Set(incident.matrix.rows.flatMap(({ nodes }) => nodes));
  const frozenIds = new Set(incident.findings.map(({ id }) => id));
  const findings = sortFindings(
    snapshot.findings.filter(({ id, node }) => frozenIds.has(id) || (node && names.has(node))),
  );
  const openIds = new Set(findings.map(({ id }) => id));
  const uids = new Map(incident.nodes.map(({ name, node }) => [name, node?.uid]));

  function outcome(id: string, node: string | null): IncidentNow['outcomes'][string] {
    if (node === null) return openIds.has(id) ? 'open' : 'cleared';
    const view = cluster?.state.records.get(node)?.view;
    const replaced = uids.get(node) && view?.node?.uid && uids.get(node) !== view.node.uid;
    if (!view || replaced) return 'node-gone';
    if (openIds.has(id)) return 'open';
    return view.sight === 'live' ? 'cleared' : 'unknown';
  }

  return {
    cluster: cluster.name,
    outcomes: Object.fromEntries(incident.findings.map(({ id, node }) => [id, outcome(id, node)])),
    findings,
    matrix: await matrixOf(snapshot, names, findings, fleet.settings.catalog),
  };
}
