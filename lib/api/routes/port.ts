import { z } from 'zod';
import { atQuery, clusterParams, ok, type Api } from '@/lib/api/route';
import type { Fleet } from '@/lib/fleet/fleet';
import { portResponseSchema, portSummaryResponseSchema } from '@/lib/model/api';
import { FIRST_NODES } from '@/lib/model/limits';
import { nodeFilterSchema } from '@/lib/model/matrix';
import { protocolSchema } from '@/lib/model/primitives';
import { portReport } from '@/lib/views/port-report';
import { summarizePort } from '@/lib/views/summaries';

const params = clusterParams.extend({ protocol: protocolSchema, port: z.coerce.number().int().min(1).max(65535) });
const query = nodeFilterSchema.pick({ node: true, selector: true }).extend(atQuery.shape);
const names = z.coerce.number().int().min(0).default(FIRST_NODES).describe('How many nodes each list names');

export function portRoutes(api: Api, fleet: Fleet) {
  const path = '/clusters/{cluster}/ports/{protocol}/{port}';

  async function read({ cluster, ...port }: z.infer<typeof params>, { at, ...filter }: z.infer<typeof query>) {
    const snapshot = await fleet.snapshot(cluster, at);
    return { ...snapshot.moment, ...(await portReport(snapshot, port, filter, fleet.settings.catalog)) };
  }

  api.openapi(
    {
      method: 'get',
      path,
      summary: 'Who holds a port across the fleet, and where it is free',
      request: { params, query },
      responses: ok(portResponseSchema),
    },
    async (c) => c.json(await read(c.req.valid('param'), c.req.valid('query')), 200),
  );

  api.openapi(
    {
      method: 'get',
      path: `${path}/summary`,
      summary: 'The same, with a count and the first names in place of each list of nodes',
      request: { params, query: query.extend({ names }) },
      responses: ok(portSummaryResponseSchema),
    },
    async (c) => {
      const { names, ...filter } = c.req.valid('query');
      const report = await read(c.req.valid('param'), filter);
      return c.json({ ...report, ...summarizePort(report, names) }, 200);
    },
  );
}
