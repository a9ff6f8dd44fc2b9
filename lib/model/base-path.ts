// Paths in the code start at the dashboard's root. The base path is added where one leaves as a link, and is '' if there is none.
import type { Context } from 'hono';

/** A base path that began with one of these could not be told from one of the dashboard's own paths. */
export const TOP_LEVEL_NAMES = [
  '_next',
  'activity',
  'api',
  'auth',
  'clusters',
  'healthz',
  'help',
  'import',
  'incidents',
  'metrics',
  'readyz',
];

/** What follows the base path, with any query. Undefined for a path outside it. */
export function withoutBasePath(base: string, path: string): string | undefined {
  const rest = path.slice(base.length);
  if (!path.startsWith(base) || !/^([/?#]|$)/.test(rest)) return undefined;
  return rest.startsWith('/') ? rest : `/${rest}`;
}

/** Leaves alone a path that has the base path already, and anything that is no path from the root. */
export const withBasePath = (base: string, path: string) =>
  /^\/(?!\/)/.test(path) && withoutBasePath(base, path) === undefined ? base + path : path;

/** A link in the answer to a request. */
export const linkTo = (c: Context, path: string) => withBasePath(c.get('basePath') ?? '', path);

/** The same for the `url` of something that the API gives. */
export const withLink = <T extends { url?: string }>(c: Context, value: T): T => ({
  ...value,
  url: value.url && linkTo(c, value.url),
});
