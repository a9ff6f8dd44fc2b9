import { z } from 'zod';
import { clusterParams, jsonBody, ok, type Api } from '@/lib/api/route';
import type { Cluster } from '@/lib/fleet/cluster';
import type { Fleet } from '@/lib/fleet/fleet';
import { policyDraftSchema, policyFileSchema, policyReviewSchema, type PolicyReview } from '@/lib/model/policy';
import { Refusal } from '@/lib/model/refusal';
import { Policy } from '@/lib/policy/policy';
import { draftPolicy, reviewPolicy } from '@/lib/views/policy';

/** A review is a pass over every node. It is reused for this many times as long as it took, however many ask. */
const REUSE_FACTOR = 20;

export function policyRoutes(api: Api, fleet: Fleet) {
  const reviews = new WeakMap<Cluster, { policy: Policy; review: Promise<PolicyReview>; until: number }>();

  function recentReview(cluster: Cluster, policy: Policy) {
    const recent = reviews.get(cluster);
    if (recent?.policy === policy && performance.now() < recent.until) return recent.review;
    const startedAt = performance.now();
    const review = cluster.snapshot().then((snapshot) => reviewPolicy(snapshot, policy, fleet.settings.catalog));
    const entry = { policy, review, until: Infinity };
    reviews.set(cluster, entry);
    review.then(
      () => (entry.until = startedAt + REUSE_FACTOR * (performance.now() - startedAt)),
      () => (entry.until = 0),
    );
    return review;
  }

  api.openapi(
    {
      method: 'get',
      path: '/clusters/{cluster}/policy',
      summary: 'The rules of the policy in force, and on how many nodes each is in use',
      request: { params: clusterParams },
      responses: ok(policyReviewSchema),
    },
    async (c) => {
      const cluster = await fleet.cluster(c.req.valid('param').cluster);
      const policy = fleet.policyOf(cluster);
      if (!policy) throw new Refusal('not-found', 'This server has no policy. Start it with --policy.');
      return c.json(await recentReview(cluster, policy), 200);
    },
  );

  api.openapi(
    {
      method: 'post',
      path: '/clusters/{cluster}/policy/review',
      summary: 'The same for a policy that is sent, and for the nodes of a selector. It changes nothing',
      request: {
        params: clusterParams,
        body: jsonBody(z.object({ policy: policyFileSchema, selector: z.string().optional() })),
      },
      responses: ok(policyReviewSchema),
    },
    async (c) => {
      const { policy, selector } = c.req.valid('json');
      const snapshot = await fleet.snapshot(c.req.valid('param').cluster);
      return c.json(
        await reviewPolicy(snapshot, new Policy(policy, Date.now()), fleet.settings.catalog, selector),
        200,
      );
    },
  );

  api.openapi(
    {
      method: 'get',
      path: '/clusters/{cluster}/policy/draft',
      summary: "A policy file that allows what each pool's nodes usually have open",
      request: { params: clusterParams, query: z.object({ poolLabel: z.string().optional() }) },
      responses: ok(policyDraftSchema),
    },
    async (c) => {
      const { catalog, poolLabel } = fleet.settings;
      const snapshot = await fleet.snapshot(c.req.valid('param').cluster);
      return c.json(await draftPolicy(snapshot, catalog, c.req.valid('query').poolLabel ?? poolLabel), 200);
    },
  );
}
