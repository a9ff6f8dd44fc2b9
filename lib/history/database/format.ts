import { InputError } from '@/lib/model/input-error';
import type { Engine } from './engine';
import { format1 } from './format-1';
import { format2 } from './format-2';
import type { Queries } from './tables';

/** Each takes the database from the format before it to its own. */
const MIGRATIONS = [format1, format2];
export const FORMAT = MIGRATIONS.length;

/** The stored format, unless it is one that this release does not know. */
export async function knownFormat(queries: Queries, place: string): Promise<number> {
  const { version } = await queries.selectFrom('portlight_format').select('version').executeTakeFirstOrThrow();
  if (version <= FORMAT) return version;
  throw new InputError(
    `${place} holds history in format ${version}, from a newer Portlight; this one reads up to format ${FORMAT}. ` +
      'It was left untouched. Upgrade Portlight, or give it another place for its history.',
  );
}

/** Runs in the caller's transaction, so a failed upgrade leaves the older format whole. Format 0 is an empty database. */
export async function migrate(queries: Queries, engine: Engine, from: number) {
  if (from === FORMAT) return;
  for (const migration of MIGRATIONS.slice(from)) await migration(queries, engine);
  await queries.updateTable('portlight_format').set({ version: FORMAT }).execute();
}
