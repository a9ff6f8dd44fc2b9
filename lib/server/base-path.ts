import type { RequestListener } from 'node:http';
import type { MiddlewareHandler } from 'hono';
import { withBasePath, withoutBasePath } from '@/lib/model/base-path';

/** Probes and scrapes come straight to the pod, not through the ingress. */
const ALSO_AT_THE_ROOT = /^\/(healthz|readyz|metrics)(\?|$)/;

/** Takes the base path off each request, so that every route and guard sees the same paths with one as without. */
export function underBasePath(base: string, listener: RequestListener): RequestListener {
  if (!base) return listener;
  return (request, response) => {
    const url = request.url ?? '/';
    request.url = ALSO_AT_THE_ROOT.test(url) ? url : withoutBasePath(base, url);
    if (request.url) return listener(request, response);
    if (url === '/') return void response.writeHead(302, { Location: `${base}/` }).end();
    response
      .writeHead(404, { 'Content-Type': 'text/plain' })
      .end(`Portlight is served under ${base}/. A proxy in front of it must pass that path on.\n`);
  };
}

/** Gives `linkTo` the base path, and adds it to every redirect. */
export const linksUnder =
  (base: string): MiddlewareHandler =>
  async (c, next) => {
    c.set('basePath', base);
    await next();
    const location = c.res.headers.get('Location');
    if (location) c.res.headers.set('Location', withBasePath(base, location));
  };
