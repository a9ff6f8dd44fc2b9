import { setImmediate as nextTurn } from 'node:timers/promises';
import type { IncidentNow, Outcome } from '@/lib/model/incident';
import type { Member } from '@/lib/model/incident-summary';
import { IMPORT_PREFIX } from '@/lib/model/paths';
import { sortFindings } from '@/lib/views/finding-groups';
import { snapshotCache } from '@/lib/views/snapshot-cache';
import type { Fleet } from './fleet';
import { matrixOf } from './incident-freeze';

/** The fields of an incident needed to tell whether its findings are still open. */
export type Baseline = {
  id: string;
  createdAt: string;
  cluster: string;
  clusterKey: string;
  members: Member[];
  names: Set<string>;
  /** Of the Node objects, by name. A node that was replaced keeps its name and gets another uid. */
  uids: Map<string, string | undefined>;
};

type Now = IncidentNow & { gone: Set<string> };

const unavailable = (why: string): Now => ({ unavailable: why, outcomes: {}, findings: [], gone: new Set() });

/** Everyone on a call polls the same incident. */
const cached = snapshotCache<Now>();

/** How an incident's findings and nodes stand today. */
export async function incidentNow(fleet: Fleet, then: Baseline): Promise<Now> {
  if (then.clusterKey.startsWith(IMPORT_PREFIX))
    return unavailable('It was made from an import, which has no present.');
  const cluster = fleet.clusters().find(({ key }) => key === then.clusterKey);
  if (!cluster) return unavailable(`This server no longer watches ${then.cluster}.`);
  const { state } = cluster.summary().connection;
  if (state === 'lost' || state === 'connecting')
    return unavailable(`${cluster.name} cannot be reached at the moment.`);

  const snapshot = await cluster.snapshot();
  return cached(snapshot, { id: then.id, createdAt: then.createdAt }, async () => {
    const views = new Map((await snapshot.views([...then.names])).map((view) => [view.name, view]));
    const frozenIds = new Set(then.members.map(({ id }) => id));
    const findings = sortFindings(
      snapshot.findings.filter(({ id, node }) => frozenIds.has(id) || (node && then.names.has(node))),
    );
    await nextTurn();
    const openIds = new Set(findings.map(({ id }) => id));

    function isGone(node: string) {
      const [view, uid] = [views.get(node), then.uids.get(node)];
      return !view || Boolean(uid && view.node?.uid && uid !== view.node.uid);
    }
    const gone = new Set([...then.names].filter(isGone));

    function outcome({ id, node }: Member): Outcome {
      if (node === null) return openIds.has(id) ? 'open' : 'cleared';
      if (gone.has(node)) return 'node-gone';
      if (openIds.has(id)) return 'open';
      return views.get(node)?.sight === 'live' ? 'cleared' : 'unknown';
    }

    return {
      cluster: cluster.name,
      outcomes: Object.fromEntries(then.members.map((member) => [member.id, outcome(member)])),
      findings,
      gone,
      matrix: await matrixOf(snapshot, then.names, findings, fleet.settings.catalog),
    };
  });
}
