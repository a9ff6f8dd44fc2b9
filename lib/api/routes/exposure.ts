import { z } from 'zod';
import { atQuery, clusterParams, ok, type Api } from '@/lib/api/route';
import type { Fleet } from '@/lib/fleet/fleet';
import { exposureResponseSchema } from '@/lib/model/exposure';
import { FIRST_NODES } from '@/lib/model/limits';
import { nodeFilterSchema } from '@/lib/model/matrix';
import { exposure } from '@/lib/views/exposure/exposure';

const query = nodeFilterSchema.omit({ state: true }).extend({
  ...atQuery.shape,
  names: z.coerce.number().int().min(0).default(FIRST_NODES).describe('How many nodes each list names'),
  limit: z.coerce.number().int().min(1).optional().describe('How many ports to give. Without it, all'),
});

export function exposureRoutes(api: Api, fleet: Fleet) {
  api.openapi(
    {
      method: 'get',
      path: '/clusters/{cluster}/exposure',
      summary: 'What is open beyond loopback, by port and owner, with the odd ones out first',
      request: { params: clusterParams, query },
      responses: ok(exposureResponseSchema),
    },
    async (c) => {
      const { at, ...filter } = c.req.valid('query');
      const cluster = await fleet.cluster(c.req.valid('param').cluster);
      const [snapshot, firstSeen] = await Promise.all([cluster.snapshot(at), cluster.timelines?.firstSeen(at)]);
      const sources = { catalog: fleet.settings.catalog, policy: fleet.policyOf(cluster), firstSeen };
      return c.json(await exposure(snapshot, filter, sources), 200);
    },
  );
}
