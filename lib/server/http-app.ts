import { Hono, type Context, type MiddlewareHandler } from 'hono';
import { compress } from 'hono/compress';
import type { Logger } from 'pino';
import { visibleClusters } from '@/lib/api/access';
import { API_PREFIX, createApi } from '@/lib/api/api';
import { errorResponse, refusalOf } from '@/lib/api/errors';
import { createMetrics } from '@/lib/api/metrics';
import type { Env } from '@/lib/api/route';
import type { Scans } from '@/lib/api/routes/scan';
import type { AuthFlags } from '@/lib/auth/auth';
import { SIGN_IN_PATH, type AuthEnv, type SignIn } from '@/lib/auth/sign-in';
import type { Fleet } from '@/lib/fleet/fleet';
import { clusterPath } from '@/lib/model/paths';
import { Refusal } from '@/lib/model/refusal';
import { linksUnder } from './base-path';
import { errorPage } from './error-page';
import { boundedBody, boundedWrites, knownHost, sameOriginWrites, securityHeaders, wellFormedPath } from './guards';

export type HttpFlags = Pick<AuthFlags, 'auth' | 'host' | 'externalUrl'> & {
  basePath?: string;
  allowedHost?: string[];
  writeLimit: number;
  metricsDetails?: boolean;
};
type Parts = { fleet: Fleet; scans: Scans; home?: string; signIn: SignIn | undefined; pages: Hono<Env>; log: Logger };

const isApi = (c: Context) => c.req.path.startsWith('/api/');

function requireUser(signIn: SignIn): MiddlewareHandler<Env> {
  return async (c, next) => {
    const access = await signIn.identify(c as Context as Context<AuthEnv>);
    c.set('access', access);
    c.set('user', access?.user);
    if (access) return next();
    if (isApi(c) || !signIn.pages)
      throw new Refusal('unauthenticated', 'Sign in, or send a token as "Authorization: Bearer".');
    const { pathname, search } = new URL(c.req.url);
    return c.redirect(`${SIGN_IN_PATH}?${new URLSearchParams({ next: pathname + search })}`);
  };
}

/** Where `/` leads: to the only cluster, to the demo if no Kubernetes cluster is watched, and otherwise to the overview. */
function homePath(c: Context<Env>, fleet: Fleet) {
  const clusters = visibleClusters(c, fleet).map((cluster) => cluster.summary());
  const real = clusters.filter(({ source }) => source === 'kubernetes');
  const home = clusters.find(({ source }) => source === 'demo') ?? clusters[0];
  return home && (real.length === 0 || clusters.length === 1) ? clusterPath(home.name) : '/clusters';
}

/** Order is the security model: whatever is added below `requireUser` is behind the sign-in. */
export function createHttpApp(flags: HttpFlags, { fleet, scans, home, signIn, pages, log }: Parts): Hono<Env> {
  const { auth = 'none', externalUrl, basePath = '' } = flags;
  const app = new Hono<Env>();
  const metrics = createMetrics(fleet, flags.metricsDetails);
  const limitWrites = boundedWrites(flags.writeLimit);

  app.onError((error, c) => {
    const refusal = refusalOf(error);
    if (!refusal) log.error({ err: error, path: c.req.routePath }, 'request failed');
    if (refusal?.code === 'unauthenticated') c.header('WWW-Authenticate', 'Bearer');
    if (isApi(c) || !refusal) return errorResponse(c, refusal);
    return errorPage(c, refusal, signIn?.pages !== undefined);
  });

  app.use(securityHeaders, linksUnder(basePath));
  app.get('/healthz', (c) => c.text('ok'));
  app.get('/readyz', (c) => {
    if (signIn?.ready?.() === false) return c.text('waiting for the database, which holds the key for sign-ins', 503);
    return fleet.ready() ? c.text('ok') : c.text('waiting for the first lists', 503);
  });
  app.get('/metrics', async (c) => c.body(await metrics.metrics(), 200, { 'Content-Type': metrics.contentType }));

  app.use(
    knownHost([flags.host, ...(externalUrl ? [new URL(externalUrl).hostname] : []), ...(flags.allowedHost ?? [])]),
  );
  app.use(sameOriginWrites(externalUrl && new URL(externalUrl).origin));
  if (signIn?.pages) app.use('/auth/*', limitWrites, boundedBody).route('/auth', signIn.pages);
  if (signIn) app.use(requireUser(signIn));
  app.use(wellFormedPath, limitWrites, boundedBody);

  app.use('/api/*', compress(), async (c, next) => {
    c.header('Cache-Control', 'no-store');
    await next();
    if (c.req.method !== 'GET')
      log.info({ user: c.var.user, method: c.req.method, route: c.req.routePath, status: c.res.status }, 'write');
  });
  app.route(API_PREFIX, createApi(fleet, { auth, externalUrl, basePath, scans }));
  app.get('/', (c) => c.redirect(home ?? homePath(c, fleet)));
  app.use((c, next) => {
    if (isApi(c) || (c.req.method !== 'GET' && c.req.method !== 'HEAD')) {
      throw new Refusal(
        'not-found',
        `There is no route ${c.req.method} ${c.req.path}. ${API_PREFIX}/openapi.json lists them.`,
      );
    }
    return next();
  });
  return app.route('/', pages);
}
