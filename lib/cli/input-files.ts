import { createReadStream, type Stats } from 'node:fs';
import { stat } from 'node:fs/promises';
import { Unreadable } from '@/lib/bundle/chunks';
import { InputError } from '@/lib/model/input-error';
import { MAX_INPUT_BYTES } from '@/lib/model/limits';

export type InputFile = { name: string; bytes: Uint8Array };

const tooLarge = (name: string) =>
  new InputError(`${name} takes the input over the limit of 64 MiB. Cut it down to the part that matters.`);

const cannotRead = (name: string, error: unknown) => `Cannot read ${name}: ${new Unreadable(error).message}.`;

/** Names every path that is missing, so that one more try is enough. `faultOf` may object to others. */
export async function statAll(paths: string[], faultOf?: (path: string, stats: Stats) => string | false) {
  const faults: string[] = [];
  const found = new Map<string, Stats>();
  for (const path of new Set(paths.filter((path) => path !== '-'))) {
    const stats = await stat(path).catch((error) => void faults.push(cannotRead(path, error)));
    if (!stats) continue;
    found.set(path, stats);
    const fault = faultOf?.(path, stats);
    if (fault) faults.push(fault);
  }
  if (faults.length) throw new InputError(faults.join('\n'));
  return found;
}

export function standardInput() {
  if (process.stdin.isTTY) process.stderr.write('Paste the text, then press Ctrl-D on a new line.\n');
  return process.stdin;
}

/** Reads FILE... and `-`. Files are refused by their size before any is read, and pipes as soon as they pass the limit. */
export async function readInputFiles(paths: string[]): Promise<InputFile[]> {
  const distinct = [...new Set(paths)];
  const found = await statAll(
    paths,
    (path, stats) => stats.isDirectory() && `${path} is a folder. Name the files in it.`,
  );
  let expected = 0;
  for (const [path, { size }] of found) if ((expected += size) > MAX_INPUT_BYTES) throw tooLarge(path);

  const files: InputFile[] = [];
  let size = 0;
  for (const path of distinct) {
    const name = path === '-' ? 'stdin' : path;
    const chunks: Buffer[] = [];
    try {
      for await (const chunk of path === '-' ? standardInput() : createReadStream(path)) {
        if ((size += chunk.length) > MAX_INPUT_BYTES) throw tooLarge(name);
        chunks.push(chunk);
      }
    } catch (error) {
      throw error instanceof InputError ? error : new InputError(cannotRead(name, error));
    }
    files.push({ name, bytes: Buffer.concat(chunks) });
  }
  return files;
}
