import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, renameSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { CACHE } from './tools';

/** A folder that is filled once for each `recipe`. It is filled under another name, so that a failure leaves no half. */
export async function cachedFolder(name: string, recipe: string, fill: (folder: string) => Promise<unknown>) {
  const path = join(CACHE, `${name}-${createHash('sha256').update(recipe).digest('hex').slice(0, 12)}`);
  if (existsSync(path)) return path;
  console.log(`Making ${path}, for this run and later ones.`);
  mkdirSync(CACHE, { recursive: true });
  const folder = mkdtempSync(`${path}.`);
  try {
    await fill(folder);
    if (!existsSync(path)) renameSync(folder, path);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
  return path;
}
