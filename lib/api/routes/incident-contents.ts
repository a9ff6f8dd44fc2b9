import type { Context } from 'hono';
import { z } from 'zod';
import { attachment, jsonDownload } from '@/lib/api/download';
import { pageOf, pageQuery } from '@/lib/api/paging';
import { idParams, ok, okOrFile, type Api } from '@/lib/api/route';
import type { Fleet } from '@/lib/fleet/fleet';
import { IncidentReader } from '@/lib/fleet/incident-reader';
import { incidentNowSchema, incidentSchema, outcomeSchema } from '@/lib/model/incident';
import {
  frozenNodeSchema,
  gridSchema,
  memberPageSchema,
  nodeNowSchema,
  nowSummarySchema,
  thenSummarySchema,
} from '@/lib/model/incident-summary';
import { incidentTimesSchema } from '@/lib/model/incident-times';
import { nodeFilterSchema } from '@/lib/model/matrix';
import { byNode } from '@/lib/views/finding-groups';
import { incidentMarkdown } from '@/lib/views/incident-markdown';
import { nameMatcher } from '@/lib/views/selection';

const exportQuery = z.object({ format: z.enum(['markdown', 'json']).default('markdown') });
const nowQuery = z.object({
  findings: z.enum(['all', 'new']).default('all').describe('`new` leaves out those that the incident holds'),
});
const unfoldQuery = z.object({
  unfold: z
    .string()
    .default('')
    .transform((keys) => keys.split(','))
    .describe('Keys of the matrix rows that name all their nodes, or `all`'),
});
const memberQuery = pageQuery.extend({
  group: z.string().optional(),
  node: nodeFilterSchema.shape.node,
  outcome: outcomeSchema.optional(),
});

/** The routes that read what an incident froze, whole or in parts. */
export function incidentContentRoutes(api: Api, fleet: Fleet, urlOf: (c: Context, id: string) => string) {
  const reader = new IncidentReader(fleet);
  const path = '/incidents/{id}';
  const params = idParams;

  api.openapi(
    { method: 'get', path, summary: 'The whole frozen copy', request: { params }, responses: ok(incidentSchema) },
    async (c) => jsonDownload(c, await reader.whole(c.req.valid('param').id)),
  );

  api.openapi(
    {
      method: 'get',
      path: `${path}/summary`,
      summary: "An incident's groups, matrix and notes, without the findings and nodes themselves",
      request: { params, query: unfoldQuery },
      responses: ok(thenSummarySchema),
    },
    async (c) => c.json(await reader.summary(c.req.valid('param').id, c.req.valid('query').unfold), 200),
  );

  api.openapi(
    {
      method: 'get',
      path: `${path}/members`,
      summary: "An incident's findings by node, each with its outcome today and when it began and ended",
      request: { params, query: memberQuery },
      responses: ok(memberPageSchema),
    },
    async (c) => {
      const { group, node, outcome, ...paging } = c.req.valid('query');
      const named = nameMatcher(node);
      const { members: all, timesOf } = await reader.members(c.req.valid('param').id);
      const members = all.filter(
        (it) => (group ?? it.group) === it.group && (outcome ?? it.outcome) === it.outcome && named(it.node ?? ''),
      );
      const { page, next } = pageOf(members, byNode, paging);
      return c.json({ total: members.length, next, members: page.map((it) => ({ ...it, times: timesOf(it) })) }, 200);
    },
  );

  api.openapi(
    {
      method: 'get',
      path: `${path}/nodes/{node}`,
      summary: "One of an incident's nodes, as it was",
      request: { params: params.extend({ node: z.string() }) },
      responses: ok(frozenNodeSchema),
    },
    async (c) => c.json(await reader.node(c.req.valid('param').id, c.req.valid('param').node), 200),
  );

  api.openapi(
    {
      method: 'get',
      path: `${path}/now`,
      summary: "How each of an incident's findings stands today, with its title and notes",
      request: { params, query: nowQuery },
      responses: ok(incidentNowSchema.extend(incidentSchema.pick({ title: true, notes: true }).shape)),
    },
    async (c) => {
      const now = await reader.now(c.req.valid('param').id);
      const all = c.req.valid('query').findings === 'all';
      return jsonDownload(c, { ...now, findings: now.findings.filter(({ id }) => all || !(id in now.outcomes)) });
    },
  );

  api.openapi(
    {
      method: 'get',
      path: `${path}/now/summary`,
      summary: 'The same, counted by group',
      request: { params, query: unfoldQuery },
      responses: ok(nowSummarySchema),
    },
    async (c) => c.json(await reader.nowSummary(c.req.valid('param').id, c.req.valid('query').unfold), 200),
  );

  api.openapi(
    {
      method: 'get',
      path: `${path}/now/matrix`,
      summary: "Today's matrix of an incident's nodes",
      request: { params, query: unfoldQuery },
      responses: ok(gridSchema),
    },
    async (c) => c.json(await reader.nowMatrix(c.req.valid('param').id, c.req.valid('query').unfold), 200),
  );

  api.openapi(
    {
      method: 'get',
      path: `${path}/now/nodes/{node}`,
      summary: "Whether one of an incident's nodes still exists",
      request: { params: params.extend({ node: z.string() }) },
      responses: ok(nodeNowSchema),
    },
    async (c) => c.json(await reader.nowOfNode(c.req.valid('param').id, c.req.valid('param').node), 200),
  );

  api.openapi(
    {
      method: 'get',
      path: `${path}/export`,
      summary: 'An incident as a file',
      request: { params, query: exportQuery },
      responses: okOrFile(incidentSchema.extend({ times: incidentTimesSchema }), 'text/markdown'),
    },
    async (c) => {
      const incident = await reader.whole(c.req.valid('param').id);
      const times = (await reader.times(incident.id)).whole();
      const name = `incident-${incident.title}`;
      if (c.req.valid('query').format === 'json')
        return jsonDownload(c, { ...incident, times }, attachment(name, 'json'));
      const markdown = await incidentMarkdown(incident, times, urlOf(c, incident.id));
      return c.body(markdown, 200, { 'Content-Type': 'text/markdown; charset=utf-8', ...attachment(name, 'md') });
    },
  );
}
