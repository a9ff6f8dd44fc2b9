import { isDeepStrictEqual } from 'node:util';
import { followFile, readConfigFile, type Follower } from '@/lib/config/config-file';
import { Catalog } from './catalog';

/** The built-in catalog, with the additions and overrides of a YAML file. */
export async function loadCatalog(path: string | undefined): Promise<Catalog> {
  if (path === undefined) return new Catalog();
  const bytes = await readConfigFile(path, 'catalog');
  // The parser's libraries would cost every agent memory, and most run without a catalog file.
  const { parseCatalog } = await import('./catalog-file-parser');
  return new Catalog(parseCatalog(path, bytes));
}

const isSame = (a: Catalog, b: Catalog) => isDeepStrictEqual(a.components, b.components);

export const followCatalog = (
  path: string | undefined,
  current: Catalog,
  follower: Follower<Catalog>,
  pollMs?: number,
) => followFile(path, { current, load: loadCatalog, isSame, pollMs }, follower);
