import { z } from 'zod';
import { attachment, csvDownload } from '@/lib/api/download';
import { atQuery, clusterParams, formatQuery, okOrFile, type Api } from '@/lib/api/route';
import type { Fleet } from '@/lib/fleet/fleet';
import { findingsResponseSchema } from '@/lib/model/api';
import { findingKindSchema, findingStateSchema, severitySchema, type Finding } from '@/lib/model/finding';
import { nodeFilterSchema } from '@/lib/model/matrix';
import { portKey } from '@/lib/model/port';
import { sortFindings } from '@/lib/views/finding-groups';
import { select } from '@/lib/views/selection';

const query = nodeFilterSchema.extend({
  ...atQuery.shape,
  ...formatQuery.shape,
  state: z.enum([...findingStateSchema.options, 'all']).default('open'),
  cell: nodeFilterSchema.shape.state.meta({ description: "The matrix's `state` filter" }),
  kind: findingKindSchema.optional(),
  severity: severitySchema.optional(),
});

const FIELDS = ['id', 'state', 'severity', 'kind', 'node', 'since', 'title', 'summary', 'remedy', 'command'] as const;
const COLUMNS = {
  ...Object.fromEntries(FIELDS.map((field) => [field, (finding: Finding) => finding[field]])),
  ports: ({ ports }: Finding) => ports.map(portKey).join(' '),
};

export function findingRoutes(api: Api, fleet: Fleet) {
  api.openapi(
    {
      method: 'get',
      path: '/clusters/{cluster}/findings',
      summary: 'Findings, worst first',
      request: { params: clusterParams, query },
      responses: okOrFile(findingsResponseSchema, 'text/csv'),
    },
    async (c) => {
      const { cluster } = c.req.valid('param');
      const { at, format, state, cell, kind, severity, ...filter } = c.req.valid('query');
      const snapshot = await fleet.snapshot(cluster, at);
      const selection = await select(snapshot, { ...filter, state: cell });
      const findings = sortFindings(selection.findings).filter(
        (found) =>
          [found.state, 'all'].includes(state) &&
          (kind ?? found.kind) === found.kind &&
          (severity ?? found.severity) === found.severity,
      );
      const name = `${cluster}-findings`;
      if (format === 'csv') return csvDownload(c, name, COLUMNS, findings);
      return c.json({ ...snapshot.moment, findings }, 200, format && attachment(name, 'json'));
    },
  );
}
