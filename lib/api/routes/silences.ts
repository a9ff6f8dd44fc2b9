import { z } from 'zod';
import { clusterParams, created, done, idParams, jsonBody, ok, type Api } from '@/lib/api/route';
import type { Fleet } from '@/lib/fleet/fleet';
import { Refusal } from '@/lib/model/refusal';
import { newSilenceSchema, silenceSchema } from '@/lib/model/silence';

export function silenceRoutes(api: Api, fleet: Fleet) {
  const path = '/clusters/{cluster}/silences';

  api.openapi(
    {
      method: 'get',
      path,
      summary: 'Silences in force',
      request: { params: clusterParams },
      responses: ok(z.object({ silences: z.array(silenceSchema) })),
    },
    async (c) => c.json({ silences: await fleet.silences(c.req.valid('param').cluster) }, 200),
  );

  api.openapi(
    {
      method: 'post',
      path,
      summary: 'Silence findings',
      request: { params: clusterParams, body: jsonBody(newSilenceSchema) },
      responses: created(silenceSchema),
    },
    async (c) =>
      c.json(await fleet.silence(c.req.valid('param').cluster, { ...c.req.valid('json'), author: c.var.user }), 201),
  );

  api.openapi(
    {
      method: 'delete',
      path: `${path}/{id}`,
      summary: 'Lift a silence',
      request: { params: clusterParams.extend(idParams.shape) },
      responses: done,
    },
    async (c) => {
      const { cluster, id } = c.req.valid('param');
      if (!(await fleet.unsilence(cluster, id))) throw new Refusal('not-found', 'There is no such silence.');
      return c.body(null, 204);
    },
  );
}
