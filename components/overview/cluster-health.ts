import type { ClusterSummary } from '@/lib/model/cluster';

/** Nodes that an agent could cover, and whose sockets are nonetheless not current. */
export const unseenNodes = ({ sight }: ClusterSummary) =>
  sight.stale + sight.unconfirmed + sight['no-agent'] + sight.malformed;

/** Only then does a cluster without findings count as healthy. */
export const isWhollySeen = (cluster: ClusterSummary) =>
  cluster.connection.state === 'connected' && cluster.nodes > 0 && unseenNodes(cluster) === 0;

function urgency(cluster: ClusterSummary): number {
  const { connection, findings, source } = cluster;
  if (source === 'demo') return 5;
  if (findings.critical > 0) return 0;
  if (connection.state === 'lost') return 1;
  if (findings.warning > 0) return 2;
  return isWhollySeen(cluster) ? 4 : 3;
}

/** Those that need attention first, and the demo last. */
export const byUrgency = (clusters: ClusterSummary[]) =>
  clusters.toSorted((a, b) => urgency(a) - urgency(b) || a.name.localeCompare(b.name));
