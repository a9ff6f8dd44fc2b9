import { z } from 'zod';
import { attachment, csvDownload, jsonStream } from '@/lib/api/download';
import { atQuery, clusterParams, formatQuery, ok, okOrFile, type Api } from '@/lib/api/route';
import type { Fleet } from '@/lib/fleet/fleet';
import { inventoryResponseSchema } from '@/lib/model/api';
import { searchResultSchema, type InventoryRow, type SearchResult } from '@/lib/model/inventory';
import { nodeFilterSchema } from '@/lib/model/matrix';
import { incidentPath } from '@/lib/model/paths';
import { isFullySeen } from '@/lib/model/sight';
import { inventory } from '@/lib/views/inventory';
import { searchCluster } from '@/lib/views/search';
import { select } from '@/lib/views/selection';

const FIELDS = ['node', 'protocol', 'port', 'address', 'state', 'owner', 'pod', 'unit', 'sight'] as const;
const COLUMNS = {
  ...Object.fromEntries(FIELDS.map((field) => [field, (row: InventoryRow) => row[field]])),
  pids: ({ pids }: InventoryRow) => pids.join(' '),
};

/** While the database is down, search leaves out incidents and still returns everything else. */
async function searchIncidents({ history }: Fleet, search: string): Promise<SearchResult[]> {
  const incidents =
    history.status().state === 'paused' ? [] : await history.incidents.list({ search, limit: 6 }).catch(() => []);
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
      request: { params: clusterParams, query: nodeFilterSchema.extend({ ...atQuery.shape, ...formatQuery.shape }) },
      responses: okOrFile(inventoryResponseSchema, 'text/csv'),
    },
    async (c) => {
      const { cluster } = c.req.valid('param');
      const { at, format, ...filter } = c.req.valid('query');
      const snapshot = await fleet.snapshot(cluster, at);
      const selection = await select(snapshot, filter);
      const rows = await inventory(snapshot, selection, fleet.settings.catalog);
      const name = `${cluster}-ports`;
      if (format === 'csv') return csvDownload(c, name, COLUMNS, rows);
      const unseen = selection.rows.flatMap((row) => (isFullySeen(row) ? [] : row.name));
      return jsonStream(c, { ...snapshot.moment, unseen }, 'ports', rows, format && attachment(name, 'json'));
    },
  );

  api.openapi(
    {
      method: 'get',
      path: '/search',
      summary: 'Ports, ranges, processes, pods, units, nodes and incidents, in every cluster',
      request: { query: z.object({ q: z.string().trim().max(300) }) },
      responses: ok(z.object({ results: z.array(searchResultSchema) })),
    },
    async (c) => {
      const { q } = c.req.valid('query');
      if (!q) return c.json({ results: [] }, 200);
      const seen = fleet.clusters().filter((cluster) => cluster.summary().nodes > 0);
      const inClusters = seen.map(async (cluster) => searchCluster(cluster.name, await cluster.snapshot(), q));
      return c.json({ results: (await Promise.all([...inClusters, searchIncidents(fleet, q)])).flat() }, 200);
    },
  );
}
