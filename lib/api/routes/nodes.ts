import { atQuery, clusterParams, ok, type Api } from '@/lib/api/route';
import type { Fleet } from '@/lib/fleet/fleet';
import { nodeListResponseSchema } from '@/lib/model/api';
import { nodeFilterSchema } from '@/lib/model/matrix';
import { chosenNodes } from '@/lib/views/chosen-nodes';

const query = nodeFilterSchema.pick({ node: true, selector: true, fact: true, port: true }).extend(atQuery.shape);

export function nodeRoutes(api: Api, fleet: Fleet) {
  api.openapi(
    {
      method: 'get',
      path: '/clusters/{cluster}/nodes',
      summary: 'The nodes that the filters choose, and whether each is seen',
      request: { params: clusterParams, query },
      responses: ok(nodeListResponseSchema),
    },
    async (c) => {
      const { at, ...filter } = c.req.valid('query');
      return c.json(await chosenNodes(await fleet.snapshot(c.req.valid('param').cluster, at), filter), 200);
    },
  );
}
