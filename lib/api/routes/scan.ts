import { clusterParams, ok, type Api } from '@/lib/api/route';
import type { Fleet } from '@/lib/fleet/fleet';
import { withLink } from '@/lib/model/base-path';
import { scanStatusSchema, type ScanStatus } from '@/lib/model/scan';

export type Scans = {
  status(cluster: string): ScanStatus;
  /** Does nothing while a scan of the cluster runs. Throws a Refusal where the server may not scan. */
  start(cluster: string): void;
};

const ROUTES = [
  ['get', 'Whether this server can scan the cluster, and how far its last scan has come'],
  ['post', 'Start a scan, whose result becomes an import'],
] as const;

export function scanRoutes(api: Api, fleet: Fleet, scans: Scans) {
  for (const [method, summary] of ROUTES) {
    api.openapi(
      {
        method,
        path: '/clusters/{cluster}/scan',
        summary,
        request: { params: clusterParams },
        responses: ok(scanStatusSchema),
      },
      async (c) => {
        const { name } = await fleet.cluster(c.req.valid('param').cluster);
        if (method === 'post') scans.start(name);
        return c.json(withLink(c, scans.status(name)), 200);
      },
    );
  }
}
