import ms from 'ms';
import { z } from 'zod';
import { requireRoleIn } from '@/lib/api/access';
import { clusterParams, ok, timeParam, type Api } from '@/lib/api/route';
import type { Fleet } from '@/lib/fleet/fleet';
import { comparisonSchema } from '@/lib/model/compare';
import { nodeFilterSchema } from '@/lib/model/matrix';
import { compare } from '@/lib/views/compare/compare';

const DEFAULT_SPAN_MS = ms('1h');

const name = (description: string) => z.string().max(2000).optional().meta({ description });

const query = nodeFilterSchema.pick({ node: true, selector: true }).extend({
  before: timeParam.meta({
    description:
      'The moment of the before side. By default that of the after side, or an hour earlier if nothing else sets the sides apart',
  }),
  beforeCluster: name('Another cluster or import for the before side'),
  beforePool: name('Only this pool on the before side'),
  beforeNode: name('Only this node on the before side'),
  at: timeParam.meta({ description: 'The moment of the after side. By default now' }),
  afterPool: name('Only this pool on the after side'),
  afterNode: name('Only this node on the after side'),
  names: z.coerce
    .number()
    .int()
    .min(0)
    .optional()
    .meta({ description: 'How many nodes each list names. By default all' }),
});

export function compareRoutes(api: Api, fleet: Fleet) {
  api.openapi(
    {
      method: 'get',
      path: '/clusters/{cluster}/compare',
      summary: 'What opened, closed or changed between two moments, nodes, pools, clusters or imports',
      request: { params: clusterParams, query },
      responses: ok(comparisonSchema),
    },
    async (c) => {
      const { cluster } = c.req.valid('param');
      const { before, at, beforeCluster, beforePool, beforeNode, afterPool, afterNode, ...options } =
        c.req.valid('query');
      if (beforeCluster) await requireRoleIn(c, fleet, beforeCluster, 'viewer');
      const [later, earlier] = [await fleet.cluster(cluster), await fleet.cluster(beforeCluster || cluster)];

      async function beforeMoment() {
        const sameNodes = earlier.name === later.name && beforePool === afterPool && beforeNode === afterNode;
        if (before !== undefined || !sameNodes || !earlier.timelines) return before ?? at;
        // A timeline begins no earlier than history does.
        return Date.parse((await earlier.timelines.fleet({ to: at, span: DEFAULT_SPAN_MS })).from);
      }
      const moment = await beforeMoment();
      const latest = later.snapshot(at);
      const snapshots = await Promise.all([
        earlier.name === later.name && moment === at ? latest : earlier.snapshot(moment),
        latest,
      ]);
      const side = ({ name, timelines }: typeof later, index: 0 | 1) => ({
        cluster: name,
        snapshot: snapshots[index],
        captured: !timelines,
      });

      const comparison = await compare(
        { ...side(earlier, 0), pool: beforePool, node: beforeNode },
        { ...side(later, 1), pool: afterPool, node: afterNode },
        { ...options, catalog: fleet.settings.catalog },
      );
      return c.json(comparison, 200);
    },
  );
}
