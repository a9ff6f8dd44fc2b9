import { readFile, stat } from 'node:fs/promises';
import { InputError, messageOf } from '@/lib/model/input-error';
import { Catalog } from './catalog';

const MAX_CATALOG_BYTES = 1024 * 1024;

/** The built-in catalog, with the additions and overrides of a YAML file. */
export async function loadCatalog(path: string | undefined): Promise<Catalog> {
  if (path === undefined) return new Catalog();
  const unreadable = (error: unknown) => {
    throw new InputError(`Cannot read the catalog ${path}: ${messageOf(error)}`);
  };
  if ((await stat(path).catch(unreadable)).size > MAX_CATALOG_BYTES) {
    throw new InputError(`${path} is over 1 MiB, the limit for a catalog.`);
  }
  // The parser's libraries would cost every agent memory, and most run without a catalog file.
  const { parseCatalog } = await import('./catalog-file-parser');
  return new Catalog(parseCatalog(path, await readFile(path).catch(unreadable)));
}
