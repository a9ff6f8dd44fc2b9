import { z } from 'zod';
import { attachment, csvDownload, jsonStream } from '@/lib/api/download';
import { pageOf, pageQuery } from '@/lib/api/paging';
import { atQuery, clusterParams, formatQuery, ok, okOrFile, type Api } from '@/lib/api/route';
import type { Fleet } from '@/lib/fleet/fleet';
import { findingsResponseSchema, groupResponseSchema, groupsResponseSchema } from '@/lib/model/api';
import { findingKindSchema, findingStateSchema, severitySchema, type Finding } from '@/lib/model/finding';
import { nodeFilterSchema } from '@/lib/model/matrix';
import { portKey } from '@/lib/model/port';
import { Refusal } from '@/lib/model/refusal';
import { byNode, listGroups, worstFirst } from '@/lib/views/finding-groups';
import { commonOf } from '@/lib/views/leads/common';
import { selectFindings } from '@/lib/views/selection';
import type { Snapshot } from '@/lib/views/snapshot';

const stateParam = z.enum([...findingStateSchema.options, 'all']);
export const filterQuery = nodeFilterSchema.extend({
  ...atQuery.shape,
  state: stateParam.default('open'),
  cell: nodeFilterSchema.shape.state.meta({ description: "The matrix's `state` filter" }),
  kind: findingKindSchema.optional(),
  severity: severitySchema.optional(),
  group: z.string().max(100).optional().meta({ description: "A group's id" }),
  id: z.string().max(100).optional().meta({ description: "A finding's id, or a group's" }),
});

const FIELDS = ['id', 'state', 'severity', 'kind', 'node', 'since', 'title', 'summary', 'remedy', 'command'] as const;
/** `seenAt` is earlier than the snapshot's moment where the cluster or the finding's node could not be seen then. */
export function findingColumns({ rows, moment }: Snapshot) {
  const heardAt = new Map<string | null, string | undefined>(rows.map((row) => [row.name, row.heardAt]));
  return {
    ...Object.fromEntries(FIELDS.map((field) => [field, (finding: Finding) => finding[field]])),
    ports: ({ ports }: Finding) => ports.map(portKey).join(' '),
    group: ({ group }: Finding) => group,
    seenAt: ({ node }: Finding) => heardAt.get(node) ?? moment.unwatchedSince ?? moment.asOf,
  };
}

export async function filterFindings(snapshot: Snapshot, query: z.infer<typeof filterQuery>) {
  const { at, state, cell, kind, severity, group, id, ...filter } = query;
  return (await selectFindings(snapshot, { ...filter, state: cell })).filter(
    (found) =>
      [found.state, 'all'].includes(state) &&
      (kind ?? found.kind) === found.kind &&
      (severity ?? found.severity) === found.severity &&
      (group ?? found.group) === found.group &&
      [undefined, found.id, found.group].includes(id),
  );
}

export function findingRoutes(api: Api, fleet: Fleet) {
  async function find(cluster: string, query: z.infer<typeof filterQuery>) {
    const snapshot = await fleet.snapshot(cluster, query.at);
    return { snapshot, moment: snapshot.moment, findings: await filterFindings(snapshot, query) };
  }

  api.openapi(
    {
      method: 'get',
      path: '/clusters/{cluster}/groups',
      summary: 'Groups of the same finding on many nodes, worst first',
      request: { params: clusterParams, query: filterQuery },
      responses: ok(groupsResponseSchema),
    },
    async (c) => {
      const { moment, findings } = await find(c.req.valid('param').cluster, c.req.valid('query'));
      return c.json({ ...moment, groups: listGroups(findings) }, 200);
    },
  );

  api.openapi(
    {
      method: 'get',
      path: '/clusters/{cluster}/groups/{id}',
      summary: 'One group, whatever the state of its findings, with what its nodes have in common',
      request: {
        params: clusterParams.extend({ id: z.string().max(100) }),
        query: filterQuery.omit({ group: true, id: true }).extend({ state: stateParam.default('all') }),
      },
      responses: ok(groupResponseSchema),
    },
    async (c) => {
      const { cluster, id } = c.req.valid('param');
      const { snapshot, moment, findings } = await find(cluster, { ...c.req.valid('query'), group: id });
      const [group] = listGroups(findings);
      if (!group) throw new Refusal('not-found', `No finding in ${cluster} is in group "${id}" as of ${moment.asOf}.`);
      return c.json({ ...moment, ...group, common: await commonOf(snapshot, id) }, 200);
    },
  );

  api.openapi(
    {
      method: 'get',
      path: '/clusters/{cluster}/findings',
      summary: "Findings, worst first; a group's by node",
      request: { params: clusterParams, query: filterQuery.extend({ ...formatQuery.shape, ...pageQuery.shape }) },
      responses: okOrFile(findingsResponseSchema, 'text/csv'),
    },
    async (c) => {
      const { cluster } = c.req.valid('param');
      const { format, limit, cursor, ...filter } = c.req.valid('query');
      const { snapshot, moment, findings } = await find(cluster, filter);
      // By node, a member keeps its place when it opens or is silenced between two pages.
      const { page, next } = pageOf(findings, filter.group ? byNode : worstFirst, { limit, cursor });
      const name = `${cluster}-findings`;
      if (format === 'csv') return csvDownload(c, name, findingColumns(snapshot), page);
      const head = { ...moment, total: findings.length, next };
      return jsonStream(c, head, 'findings', page, format && attachment(name, 'json'));
    },
  );
}
