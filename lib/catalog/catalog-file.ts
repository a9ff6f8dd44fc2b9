import { statSync, unwatchFile, watchFile } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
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

export type CatalogFollower = {
  /** The file has a new content, or is sound again. */
  changed(catalog: Catalog): void;
  /** The last good catalog stays in use. */
  failed(reason: string): void;
};

const POLL_MS = 2000;

/**
 * Reads a catalog file again whenever it changes. It polls, because kubelet updates a mounted ConfigMap by swapping a
 * symbolic link above the file, which a watch on the file never sees. Gives a function that stops it.
 */
export function followCatalog(path: string | undefined, current: Catalog, follower: CatalogFollower, pollMs = POLL_MS) {
  // A pipe, as from `--catalog <(…)`, can be read only once.
  if (path === undefined || statSync(path, { throwIfNoEntry: false })?.isFIFO()) return () => {};
  let broken = false;
  async function reload() {
    try {
      const catalog = await loadCatalog(path);
      const isSame = isDeepStrictEqual(catalog.components, current.components);
      if (!isSame) current = catalog;
      if (!isSame || broken) follower.changed(current);
      broken = false;
    } catch (error) {
      broken = true;
      follower.failed(messageOf(error));
    }
  }
  // The first reading covers a change since the caller's own.
  let reading = reload();
  const onChange = () => void (reading = reading.then(reload));
  watchFile(path, { interval: pollMs, persistent: false }, onChange);
  return () => unwatchFile(path, onChange);
}
