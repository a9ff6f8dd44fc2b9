import { clusterParams, jsonBody, ok, type Api } from '@/lib/api/route';
import type { Fleet } from '@/lib/fleet/fleet';
import type { Connection } from '@/lib/model/cluster';
import { checkRequestSchema, checkResultSchema } from '@/lib/model/preflight';
import { check } from '@/lib/preflight/check';

/** Events and logs play no part in a check, so trouble with them leaves it whole. */
function problemOf({ state, problems }: Connection): string | undefined {
  const relevant = problems.filter(({ resource }) => resource !== 'events' && resource !== 'pods/log');
  if (relevant.length) return relevant.map(({ message }) => message).join(' ');
  return state === 'connecting' || state === 'lost' ? 'Portlight has no current view of the cluster.' : undefined;
}

export function checkRoutes(api: Api, fleet: Fleet) {
  api.openapi(
    {
      method: 'post',
      path: '/clusters/{cluster}/check',
      summary: 'Where workloads and Services would collide. It changes nothing',
      request: { params: clusterParams, body: jsonBody(checkRequestSchema) },
      responses: ok(checkResultSchema),
    },
    async (c) => {
      const cluster = await fleet.cluster(c.req.valid('param').cluster);
      const snapshot = await cluster.snapshot();
      const views = await snapshot.views(snapshot.rows.map(({ name }) => name));
      const now = { views, services: snapshot.services, problem: problemOf(cluster.summary().connection) };
      return c.json(check(c.req.valid('json'), now, fleet.settings.catalog), 200);
    },
  );
}
