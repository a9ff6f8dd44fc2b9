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

export const apiUrl = (path: string, params?: Params) => withParams(`/api/v1${path}`, params);
