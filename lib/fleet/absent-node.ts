import { HistoryUnavailable } from '@/lib/history/history';
import type { Moment } from '@/lib/model/cluster';
import { toTime } from '@/lib/model/primitives';
import { Refusal } from '@/lib/model/refusal';
import type { Cluster } from './cluster';

/** Why a snapshot has no such node: the cluster cannot be seen, the node was deleted, or there is none. */
export async function absentNode(cluster: Cluster, node: string, { past, asOf }: Moment): Promise<Refusal> {
  const { name } = cluster;
  if (!past && ['lost', 'connecting'].includes(cluster.summary().connection.state))
    return new Refusal('unavailable', `${name} cannot be seen at the moment, so nothing is known of "${node}".`);
  const deletedAt = await cluster.timelines?.deletedAt(node).catch((error: unknown) => {
    if (!(error instanceof HistoryUnavailable)) throw error;
  });
  const absent = `${name} ${past ? 'had' : 'has'} no node named "${node}"${past ? ` at ${asOf}` : ''}.`;
  const deleted = deletedAt && deletedAt <= Date.parse(asOf) ? ` It was deleted at ${toTime(deletedAt)}.` : '';
  return new Refusal('not-found', absent + deleted);
}
