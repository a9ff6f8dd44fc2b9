import { LRUCache } from 'lru-cache';
import type { StoredCluster } from './gaps';
import type { Database } from '@/lib/history/database/database';
import { escapeText } from '@/lib/history/database/encoding';
import { deletedAt, endings, firstMoments } from './endings';
import { firstSeen } from './first-seen';
import { fleetTimeline } from './fleet-timeline';
import type { History } from '@/lib/history/history';
import type { Lease } from '@/lib/history/database/lease';
import { nodeTimeline } from './node-timeline';
import { findingsAt, labelsAt, stateAt, viewsAt, visitFactsAt, type NodesAt } from './past-state';
import { OPEN } from '@/lib/history/database/tables';

type Reader = Pick<
  History,
  | 'lastFindings'
  | 'earliest'
  | 'stateAt'
  | 'labelsAt'
  | 'visitFactsAt'
  | 'firstSeen'
  | 'viewsAt'
  | 'nodeTimeline'
  | 'fleetTimeline'
  | 'endings'
  | 'firstMoments'
  | 'deletedAt'
>;

/** No stored cluster has this id, so every query for it comes back empty. */
const NEVER_RECORDED = 0;
/** Long enough for the next click or move on a timeline. A large fleet's moment takes tens of megabytes. */
const KEEP_LAST_READ_MS = 20_000;

export function historyReader(database: Database, lease: Lease, windowStart: () => number): Reader {
  const read = <T>(key: string, work: (cluster: StoredCluster) => Promise<T>) =>
    database.read(async (queries) => {
      const found = await queries
        .selectFrom('clusters')
        .select(['id', 'pruned_at'])
        .select(({ selectFrom }) =>
          selectFrom('watches')
            .select(({ fn }) => fn.min('began_at').as('began_at'))
            .whereRef('cluster_id', '=', 'clusters.id')
            .as('began_at'),
        )
        .where('key', '=', escapeText(key))
        .executeTakeFirst();
      const earliest = found?.began_at == null ? undefined : Math.max(found.began_at, found.pruned_at, windowStart());
      return work({ queries, id: found?.id ?? NEVER_RECORDED, earliest, liveTerm: await lease.liveTerm(queries) });
    });
  const { floor } = Math;
  const lastRead = new LRUCache<string, NodesAt>({ max: 1, ttl: KEEP_LAST_READ_MS, ttlAutopurge: true });

  return {
    lastFindings: (key) => read(key, (cluster) => findingsAt(cluster, OPEN - 1)),
    earliest: (key) => read(key, async ({ earliest }) => earliest),
    async stateAt(key, at) {
      const { state, nodes } = await read(key, (cluster) => stateAt(cluster, floor(at), lastRead.get(key)));
      lastRead.set(key, nodes);
      return state;
    },
    labelsAt: (key, at) => read(key, (cluster) => labelsAt(cluster, floor(at))),
    visitFactsAt: (key, at, visit) => read(key, (cluster) => visitFactsAt(cluster, floor(at), visit)),
    firstSeen: (key, upTo) => read(key, (cluster) => firstSeen(cluster, floor(upTo))),
    viewsAt: (key, at, nodes) => read(key, (cluster) => viewsAt(cluster, floor(at), nodes)),
    nodeTimeline: (key, node, from, to) => read(key, (cluster) => nodeTimeline(cluster, node, floor(from), floor(to))),
    fleetTimeline: (key, from, to) => read(key, (cluster) => fleetTimeline(cluster, floor(from), floor(to))),
    endings: (key, nodes, from, to) => read(key, (cluster) => endings(cluster, nodes, floor(from), floor(to))),
    firstMoments: (key, searches) => read(key, (cluster) => firstMoments(cluster, searches)),
    deletedAt: (key, node) => read(key, (cluster) => deletedAt(cluster, node)),
  };
}
