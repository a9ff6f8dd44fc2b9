import { z } from 'zod';
import { visibleClusters, visibleIncidents } from '@/lib/api/access';
import { attachment, csvLinesDownload, jsonItemsStream } from '@/lib/api/download';
import { atQuery, clientGone, clusterParams, formatQuery, ok, okOrFile, type Api } from '@/lib/api/route';
import type { Fleet } from '@/lib/fleet/fleet';
import type { IncidentFilter } from '@/lib/history/history';
import { inventoryResponseSchema } from '@/lib/model/api';
import { withLink } from '@/lib/model/base-path';
import {
  exportRowSchema,
  includedSchema,
  searchResultSchema,
  type Included,
  type SearchResult,
} from '@/lib/model/inventory';
import { nodeFilterSchema } from '@/lib/model/matrix';
import { incidentPath } from '@/lib/model/paths';
import { INVENTORY_COLUMNS, refuseLargeInventory, unseenNodes, withFreeNodes } from '@/lib/views/inventory';
import { rankResults, searchCluster } from '@/lib/views/search';
import { select, type Selection } from '@/lib/views/selection';
import type { Snapshot } from '@/lib/views/snapshot';

const NODES_A_JOB = 50;

const portsQuery = nodeFilterSchema.extend({
  ...atQuery.shape,
  ...formatQuery.shape,
  include: includedSchema
    .optional()
    .describe('Also a row for each node that cannot be seen, or where the one port asked for is free'),
});

/**
 * Each slice of nodes is a job of its own, so a slow client holds no worker and a check waits for one slice at most.
 * The first runs before the response begins, so that a refusal still gets its status.
 */
async function exportInWorker(
  fleet: Fleet,
  snapshot: Snapshot,
  { nodes, nodePorts, ports, moment }: Selection,
  output: { csv: boolean; include?: Included },
  signal: AbortSignal,
) {
  async function encode(start: number) {
    const slice = nodes.slice(start, start + NODES_A_JOB);
    const views = await snapshot.views(slice.map(({ row }) => row.name));
    const input = {
      nodes: slice,
      nodePorts,
      ports,
      moment,
      views,
      ...output,
      components: fleet.settings.catalog.components,
    };
    return fleet.workers.queries.run('exportPorts', input, { signal, admitted: start > 0 });
  }
  const first = await encode(0);
  return (async function* () {
    yield first;
    for (let start = NODES_A_JOB; start < nodes.length; start += NODES_A_JOB) yield await encode(start);
  })();
}

/** While the database is down, search leaves out incidents and still returns everything else. */
async function searchIncidents({ history }: Fleet, search: string, where: IncidentFilter): Promise<SearchResult[]> {
  const incidents =
    history.status().state === 'paused'
      ? []
      : await history.incidents.list({ search, limit: 6, where }).catch(() => []);
  return incidents.map(({ id, title, cluster, createdAt }) => ({
    type: 'incident',
    label: title,
    detail: createdAt.slice(0, 10),
    cluster,
    url: incidentPath(id),
  }));
}

export function inventoryRoutes(api: Api, fleet: Fleet) {
  api.openapi(
    {
      method: 'get',
      path: '/clusters/{cluster}/ports',
      summary: 'One row for each socket, declared port and forwarded port',
      request: { params: clusterParams, query: portsQuery },
      responses: okOrFile(inventoryResponseSchema.extend({ ports: z.array(exportRowSchema) }), 'text/csv'),
    },
    async (c) => {
      const { cluster } = c.req.valid('param');
      const { at, format, include, ...filter } = c.req.valid('query');
      const snapshot = await fleet.snapshot(cluster, at);
      const selected = await select(snapshot, filter);
      const selection = include === 'free,unknown' ? withFreeNodes(selected, filter) : selected;
      refuseLargeInventory(selection);
      const rows = await exportInWorker(fleet, snapshot, selection, { csv: format === 'csv', include }, clientGone(c));
      const name = `${cluster}-ports`;
      if (format === 'csv') return csvLinesDownload(c, name, INVENTORY_COLUMNS, rows);
      return jsonItemsStream(
        c,
        { ...snapshot.moment, unseen: unseenNodes(selection) },
        'ports',
        rows,
        format && attachment(name, 'json'),
      );
    },
  );

  api.openapi(
    {
      method: 'get',
      path: '/search',
      summary: 'Ports, ranges, nodes, addresses, processes, units, Services, pods and incidents, in every cluster',
      request: {
        query: z.object({
          q: z.string().trim().max(300),
          cluster: z.string().max(300).optional().describe('The cluster whose results come first'),
        }),
      },
      responses: ok(z.object({ results: z.array(searchResultSchema) })),
    },
    async (c) => {
      const { q, cluster: first } = c.req.valid('query');
      if (!q) return c.json({ results: [] }, 200);
      const seen = visibleClusters(c, fleet).filter((cluster) => cluster.summary().nodes > 0);
      const inClusters = seen.map(async (cluster) => searchCluster(cluster.name, await cluster.snapshot(), q));
      const results = (
        await Promise.all([...inClusters, searchIncidents(fleet, q, visibleIncidents(c, fleet))])
      ).flat();
      return c.json({ results: rankResults(results, first).map((result) => withLink(c, result)) }, 200);
    },
  );
}
