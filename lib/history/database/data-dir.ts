import { accessSync, constants, existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError, messageOf } from '@/lib/model/input-error';

export const filesIn = (dataDir: string) => ({
  database: resolve(dataDir, 'history.db'),
  lock: resolve(dataDir, 'history.lock'),
});

/** Makes what is missing, readable by its owner alone: history maps the fleet's open ports and holds the sign-in keys. */
export function prepareDataDir(dataDir: string) {
  const files = filesIn(dataDir);
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    accessSync(dataDir, constants.W_OK);
    for (const file of Object.values(files)) {
      if (!existsSync(file)) writeFileSync(file, '', { flag: 'a', mode: 0o600 });
      if (!statSync(file).isFile()) throw new Error(`${file} is not a file`);
      accessSync(file, constants.R_OK | constants.W_OK);
    }
  } catch (error) {
    throw new InputError(
      `History cannot be kept in ${dataDir} (${messageOf(error)}). Give --data-dir a writable folder.`,
    );
  }
  return files;
}
