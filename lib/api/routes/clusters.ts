import { z } from 'zod';
import { visibleClusters } from '@/lib/api/access';
import { atQuery, clusterParams, nodeParams, ok, timeParam, type Api } from '@/lib/api/route';
import { absentNode } from '@/lib/fleet/absent-node';
import type { Fleet } from '@/lib/fleet/fleet';
import { matrixResponseSchema, matrixSummaryResponseSchema, nodeResponseSchema } from '@/lib/model/api';
import { clusterListSchema, clusterSummarySchema } from '@/lib/model/cluster';
import { nodeFilterSchema } from '@/lib/model/matrix';
import { Refusal } from '@/lib/model/refusal';
import { fleetTimelineSchema, nodeTimelineSchema } from '@/lib/model/timeline';
import { buildMatrix } from '@/lib/views/matrix';
import { nodeReports } from '@/lib/views/node-report';
import { summarizeMatrix } from '@/lib/views/summaries';

const matrixQuery = nodeFilterSchema.extend(atQuery.shape);
const rangeQuery = z.object({ from: timeParam, to: timeParam });

export function clusterRoutes(api: Api, fleet: Fleet) {
  async function matrixOf(cluster: string, { at, ...filter }: z.infer<typeof matrixQuery>) {
    const snapshot = await fleet.snapshot(cluster, at);
    return { ...snapshot.moment, ...(await buildMatrix(snapshot, filter, fleet.settings.catalog)) };
  }

  async function timelinesOf(name: string) {
    const { timelines } = await fleet.cluster(name);
    if (!timelines) throw new Refusal('not-found', 'An import is a single moment, and has no timeline.');
    return timelines;
  }

  api.openapi(
    { method: 'get', path: '/clusters', summary: 'Every cluster and its connection', responses: ok(clusterListSchema) },
    (c) =>
      c.json(
        {
          clusters: visibleClusters(c, fleet).map((cluster) => cluster.summary()),
          history: fleet.history.status(),
          catalogProblem: fleet.catalogProblem,
          policyProblem: fleet.policyProblem,
          receivers: fleet.receivers?.(),
        },
        200,
      ),
  );

  api.openapi(
    {
      method: 'get',
      path: '/clusters/{cluster}',
      summary: 'One cluster or import',
      request: { params: clusterParams },
      responses: ok(clusterSummarySchema),
    },
    async (c) => c.json((await fleet.cluster(c.req.valid('param').cluster)).summary(), 200),
  );

  api.openapi(
    {
      method: 'get',
      path: '/clusters/{cluster}/matrix',
      summary: 'The node × port matrix, and the groups with all their members',
      request: { params: clusterParams, query: matrixQuery },
      responses: ok(matrixResponseSchema),
    },
    async (c) => c.json(await matrixOf(c.req.valid('param').cluster, c.req.valid('query')), 200),
  );

  api.openapi(
    {
      method: 'get',
      path: '/clusters/{cluster}/matrix/summary',
      summary: "The matrix with counts in place of the groups' members",
      request: { params: clusterParams, query: matrixQuery },
      responses: ok(matrixSummaryResponseSchema),
    },
    async (c) => {
      const matrix = await matrixOf(c.req.valid('param').cluster, c.req.valid('query'));
      return c.json({ ...matrix, ...summarizeMatrix(matrix) }, 200);
    },
  );

  api.openapi(
    {
      method: 'get',
      path: '/clusters/{cluster}/nodes/{node}',
      summary: "A node's sockets, owners and findings",
      request: { params: nodeParams, query: atQuery },
      responses: ok(nodeResponseSchema),
    },
    async (c) => {
      const { cluster, node } = c.req.valid('param');
      const snapshot = await fleet.snapshot(cluster, c.req.valid('query').at);
      const [report] = await nodeReports(snapshot, [node], fleet.settings.catalog);
      if (!report) throw await absentNode(await fleet.cluster(cluster), node, snapshot.moment);
      return c.json({ ...snapshot.moment, ...report }, 200);
    },
  );

  api.openapi(
    {
      method: 'get',
      path: '/clusters/{cluster}/timeline',
      summary: 'Affected nodes over time, by kind of finding',
      request: { params: clusterParams, query: rangeQuery },
      responses: ok(fleetTimelineSchema),
    },
    async (c) => c.json(await (await timelinesOf(c.req.valid('param').cluster)).fleet(c.req.valid('query')), 200),
  );

  api.openapi(
    {
      method: 'get',
      path: '/clusters/{cluster}/nodes/{node}/timeline',
      summary: "Who held a node's ports over time, with findings and events",
      request: { params: nodeParams, query: rangeQuery },
      responses: ok(nodeTimelineSchema),
    },
    async (c) => {
      const { cluster, node } = c.req.valid('param');
      return c.json(await (await timelinesOf(cluster)).node(node, c.req.valid('query')), 200);
    },
  );
}
