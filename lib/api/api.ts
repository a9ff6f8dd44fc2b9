import { OpenAPIHono } from '@hono/zod-openapi';
import type { Fleet } from '@/lib/fleet/fleet';
import { sessionSchema, type Session } from '@/lib/model/api';
import { invalid } from '@/lib/model/input-error';
import manifest from '@/package.json';
import { accessOf, enforceRoles, visibleClusters } from './access';
import { ok, type Api, type Env } from './route';
import { actionRoutes } from './routes/actions';
import { checkRoutes } from './routes/check';
import { clusterRoutes } from './routes/clusters';
import { compareRoutes } from './routes/compare';
import { exposureRoutes } from './routes/exposure';
import { findingRoutes } from './routes/findings';
import { importRoutes } from './routes/imports';
import { incidentRoutes } from './routes/incidents';
import { inventoryRoutes } from './routes/inventory';
import { nodeRoutes } from './routes/nodes';
import { policyRoutes } from './routes/policy';
import { portRoutes } from './routes/port';
import { scanRoutes, type Scans } from './routes/scan';
import { silenceRoutes } from './routes/silences';

export const API_PREFIX = '/api/v1';

/** The routes under API_PREFIX. The server checks the sign-in before them, and turns the errors that they throw into responses. */
export function createApi(
  fleet: Fleet,
  {
    auth,
    externalUrl,
    basePath = '',
    scans,
  }: { auth: Session['auth']; externalUrl?: string; basePath?: string; scans?: Scans },
): Api {
  const api = new OpenAPIHono<Env>({
    defaultHook(result) {
      if (!result.success) throw invalid(result.error);
    },
  });

  enforceRoles(api, fleet);
  api.openapi({ method: 'get', path: '/session', summary: 'Who is signed in', responses: ok(sessionSchema) }, (c) => {
    const { role, roleIn } = accessOf(c);
    const roles = Object.fromEntries(visibleClusters(c, fleet).map(({ name }) => [name, roleIn(name)!]));
    return c.json({ auth, user: c.var.user, role, roles, version: manifest.version }, 200);
  });
  clusterRoutes(api, fleet);
  nodeRoutes(api, fleet);
  findingRoutes(api, fleet);
  inventoryRoutes(api, fleet);
  portRoutes(api, fleet);
  exposureRoutes(api, fleet);
  compareRoutes(api, fleet);
  checkRoutes(api, fleet);
  policyRoutes(api, fleet);
  silenceRoutes(api, fleet);
  importRoutes(api, fleet);
  actionRoutes(api, fleet);
  if (scans) scanRoutes(api, fleet, scans);
  incidentRoutes(api, fleet, externalUrl);

  api.openAPIRegistry.registerComponent('securitySchemes', 'token', {
    type: 'http',
    scheme: 'bearer',
    description: 'A Kubernetes token',
  });
  api.doc31('/openapi.json', {
    openapi: '3.1.0',
    info: { title: 'Portlight', version: manifest.version, description: manifest.description },
    servers: [{ url: basePath + API_PREFIX }],
    security: [{ token: [] }, {}],
  });
  return api;
}
