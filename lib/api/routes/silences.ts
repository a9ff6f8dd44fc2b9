import type { Context } from 'hono';
import { z } from 'zod';
import { repeatableHeaders, repeatableId } from '@/lib/api/repeatable';
import { clusterParams, created, done, idParams, jsonBody, ok, type Api, type Env } from '@/lib/api/route';
import type { Fleet } from '@/lib/fleet/fleet';
import { listedSilenceSchema, newSilenceSchema, silenceSchema } from '@/lib/model/silence';
import { aboutSilence, recordAction } from './actions';

const listQuery = z.object({
  finding: z.string().optional().meta({ description: 'Only those that cover this finding' }),
  group: z.string().optional().meta({ description: 'Only those that cover a finding of this group' }),
});

export function silenceRoutes(api: Api, fleet: Fleet) {
  const path = '/clusters/{cluster}/silences';

  async function lift(c: Context<Env>, cluster: string, id: string, finding?: string) {
    const { silence, node } = await fleet.silences.lift(await fleet.cluster(cluster), id, finding);
    await recordAction(c, fleet, { verb: 'lifted', cluster, ...aboutSilence(silence), only: node ?? finding });
  }

  api.openapi(
    {
      method: 'get',
      path,
      summary: 'Silences in force, each with what it covers now',
      request: { params: clusterParams, query: listQuery },
      responses: ok(z.object({ silences: z.array(listedSilenceSchema) })),
    },
    async (c) => {
      const cluster = await fleet.cluster(c.req.valid('param').cluster);
      return c.json({ silences: await fleet.silences.list(cluster, c.req.valid('query')) }, 200);
    },
  );

  api.openapi(
    {
      method: 'post',
      path,
      summary: 'Silence findings, a group, or whatever matches',
      request: { params: clusterParams, headers: repeatableHeaders, body: jsonBody(newSilenceSchema) },
      responses: created(silenceSchema),
    },
    async (c) => {
      const cluster = await fleet.cluster(c.req.valid('param').cluster);
      const wanted = c.req.valid('json');
      const silence = await fleet.silences.create(cluster, {
        ...wanted,
        id: repeatableId(c, wanted),
        author: c.var.user,
      });
      // Under the silence's own id, so that a repeated request is recorded once.
      await recordAction(c, fleet, {
        id: silence.id,
        verb: 'silenced',
        cluster: cluster.name,
        ...aboutSilence(silence),
      });
      return c.json(silence, 201);
    },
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
      await lift(c, cluster, id);
      return c.body(null, 204);
    },
  );

  api.openapi(
    {
      method: 'delete',
      path: `${path}/{id}/findings/{finding}`,
      summary: 'Lift a silence on one finding, and keep it on the others',
      request: { params: clusterParams.extend({ ...idParams.shape, finding: idParams.shape.id }) },
      responses: done,
    },
    async (c) => {
      const { cluster, id, finding } = c.req.valid('param');
      await lift(c, cluster, id, finding);
      return c.body(null, 204);
    },
  );
}
