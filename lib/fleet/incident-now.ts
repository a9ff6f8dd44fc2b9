import { LRUCache } from 'lru-cache';
import type { Catalog } from '@/lib/catalog/catalog';
import type { StoredIncident } from '@/lib/history/history';
import type { IncidentNow } from '@/lib/model/incident';
import { IMPORT_PREFIX } from '@/lib/model/paths';
import { sortFindings } from '@/lib/views/finding-groups';
import { perState } from '@/lib/views/per-state';
import type { Snapshot } from '@/lib/views/snapshot';
import type { Fleet } from './fleet';
import { matrixOf } from './incident-freeze';
import type { WatchedCluster } from './watched-cluster';

const unavailable = (why: string): IncidentNow => ({ unavailable: why, outcomes: {}, findings: [] });

/** All of a frozen copy that its present depends on. */
const outlineOf = ({ cluster, clusterKey, findings, matrix, nodes }: StoredIncident) => ({
  cluster,
  clusterKey,
  nodeOfFinding: new Map(findings.map(({ id, node }) => [id, node])),
  names: new Set(matrix.rows.flatMap(({ nodes }) => nodes)),
  uids: new Map(nodes.map(({ name, node }) => [name, node?.uid])),
});
type Outline = ReturnType<typeof outlineOf>;

/**
 * How incidents stand today. Everyone on a call polls the same one, and that of a whole fleet is many megabytes, so its
 * copy is unpacked once and its viewers share their answers.
 */
export function incidentsNow(fleet: Fleet): (id: string) => Promise<IncidentNow | undefined> {
  const shared = perState<IncidentNow>();
  const outlines = new LRUCache<string, Outline>({
    max: 16,
    ignoreFetchAbort: true,
    fetchMethod: (id) => fleet.history.incidents.get(id).then((incident) => incident && outlineOf(incident)),
  });

  return async (id) => {
    const outline = await outlines.fetch(id);
    if (!outline) return undefined;
    if (outline.clusterKey.startsWith(IMPORT_PREFIX))
      return unavailable('It was made from an import, which has no present.');
    const cluster = fleet.clusters().find(({ key }) => key === outline.clusterKey);
    if (!cluster) return unavailable(`This server no longer watches ${outline.cluster}.`);
    const { state } = cluster.summary().connection;
    if (state === 'lost' || state === 'connecting')
      return unavailable(`${cluster.name} cannot be reached at the moment.`);
    const snapshot = await cluster.snapshot();
    return shared(snapshot, { id }, () => compare(outline, cluster, snapshot, fleet.settings.catalog));
  };
}

async function compare(
  { nodeOfFinding, names, uids }: Outline,
  cluster: WatchedCluster,
  snapshot: Snapshot,
  catalog: Catalog,
): Promise<IncidentNow> {
  const findings = sortFindings(
    snapshot.findings.filter(({ id, node }) => nodeOfFinding.has(id) || (node && names.has(node))),
  );
  const openIds = new Set(findings.map(({ id }) => id));

  function outcome(id: string, node: string | null): IncidentNow['outcomes'][string] {
    if (node === null) return openIds.has(id) ? 'open' : 'cleared';
    const view = cluster.state.records.get(node)?.view;
    const replaced = uids.get(node) && view?.node?.uid && uids.get(node) !== view.node.uid;
    if (!view || replaced) return 'node-gone';
    if (openIds.has(id)) return 'open';
    return view.sight === 'live' ? 'cleared' : 'unknown';
  }

  return {
    cluster: cluster.name,
    outcomes: Object.fromEntries(Array.from(nodeOfFinding, ([id, node]) => [id, outcome(id, node)])),
    findings,
    matrix: await matrixOf(snapshot, names, findings, catalog),
  };
}
