import { jsonBytes } from '@/lib/api/download';
import { requireContentType } from '@/lib/api/errors';
import { bodyForWorker, clientGone, clusterParams, ok, type Api } from '@/lib/api/route';
import type { Fleet } from '@/lib/fleet/fleet';
import type { Connection } from '@/lib/model/cluster';
import { checkRequestSchema, checkResultSchema } from '@/lib/model/preflight';
import { cutView } from '@/lib/preflight/check';

const NODES_A_SLICE = 100;

/** Events, logs and DaemonSets play no part in a check, so trouble with them leaves it whole. */
function problemOf({ state, problems }: Connection): string | undefined {
  const relevant = problems.filter(({ resource }) => !['events', 'pods/log', 'daemonsets'].includes(resource ?? ''));
  if (relevant.length) return relevant.map(({ message }) => message).join(' ');
  return state === 'connecting' || state === 'lost' ? 'Portlight has no current view of the cluster.' : undefined;
}

export function checkRoutes(api: Api, fleet: Fleet) {
  api.openapi(
    {
      method: 'post',
      path: '/clusters/{cluster}/check',
      summary: 'Where workloads and Services would collide. It changes nothing',
      request: { params: clusterParams, body: bodyForWorker('application/json', checkRequestSchema) },
      responses: ok(checkResultSchema),
    },
    async (c) => {
      requireContentType(c, /^application\/([\w.-]+\+)?json\b/i);
      const cluster = await fleet.cluster(c.req.valid('param').cluster);
      const body = new Uint8Array(await c.req.arrayBuffer());
      const { rows, services, views } = await cluster.snapshot();
      const unsent = rows.map(({ name }) => name);
      const problem = problemOf(cluster.summary().connection);
      const result = await fleet.workers.queries.run(
        'checkManifests',
        {
          body,
          services,
          problem,
          components: fleet.settings.catalog.components,
          policy: fleet.policyOf(cluster)?.file,
        },
        {
          signal: clientGone(c),
          async answer(ports) {
            if (unsent.length === 0) return undefined;
            return (await views(unsent.splice(0, NODES_A_SLICE))).map((view) => cutView(view, ports));
          },
        },
      );
      return jsonBytes(c, result);
    },
  );
}
