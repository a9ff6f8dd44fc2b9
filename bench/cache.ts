import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { digest } from './fleet-objects';

/** What was built by an earlier version of these files is not reused. */
const RECIPE = digest(
  ...['fleet-objects.ts', 'fleet-table.ts', 'load.ts'].map((file) => readFileSync(join(import.meta.dirname, file))),
).slice(0, 8);

/** A folder in the cache, which `build` fills unless an earlier run finished doing so. */
export async function cachedFolder(cache: string, name: string, build: (folder: string) => Promise<void>) {
  const folder = resolve(cache, `${name}-${RECIPE}`);
  if (!existsSync(folder)) {
    const unfinished = `${folder}.unfinished`;
    rmSync(unfinished, { recursive: true, force: true });
    mkdirSync(unfinished, { recursive: true, mode: 0o700 });
    await build(unfinished);
    renameSync(unfinished, folder);
  }
  return folder;
}
