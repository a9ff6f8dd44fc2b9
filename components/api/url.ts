import { withBasePath } from '@/lib/model/base-path';

export type Params = Record<string, string | number | null | undefined>;

/** Sets the parameters on a path that may already have some. An empty value removes its parameter. */
export function withParams(path: string, params: Params = {}): string {
  const url = new URL(path, 'http://portlight.invalid');
  for (const [name, value] of Object.entries(params)) {
    if (value == null || value === '') url.searchParams.delete(name);
    else url.searchParams.set(name, String(value));
  }
  // Both are legal in a query, and `tcp/10256` or a time reads better in a chat than its escapes.
  return url.pathname + url.search.replace(/%2F|%3A/g, decodeURIComponent) + url.hash;
}

/** That of `serve --base-path`, or ''. */
export const basePath = () =>
  (typeof document === 'undefined' ? process.env.PORTLIGHT_BASE_PATH : document.documentElement.dataset.basePath) ?? '';

/** Every link, form and request of the browser gets its URL from here. */
export const hrefOf = (path: string) => withBasePath(basePath(), path);

export const apiUrl = (path: string, params?: Params) => hrefOf(withParams(`/api/v1${path}`, params));
