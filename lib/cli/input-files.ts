import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';
import { MAX_INPUT_BYTES } from '@/lib/model/limits';
import { InputError, messageOf } from '@/lib/model/input-error';

export type InputFile = { name: string; bytes: Uint8Array };

const tooLarge = (name: string) =>
  new InputError(`${name} takes the input over the limit of 64 MiB. Cut it down to the part that matters.`);

function unreadable(name: string, error: unknown): never {
  if (error instanceof InputError) throw error;
  const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);
  throw new InputError(`Cannot read ${name}: ${cause}.`);
}

/** Reads FILE... and `-`. Files are refused by their size before any is read, and pipes as soon as they pass the limit. */
export async function readInputFiles(paths: string[]): Promise<InputFile[]> {
  const distinct = [...new Set(paths)];
  let expected = 0;
  for (const path of distinct.filter((path) => path !== '-')) {
    const stats = await stat(path).catch((error) => unreadable(path, error));
    if (stats.isDirectory()) throw new InputError(`${path} is a folder. Name the files in it.`);
    if ((expected += stats.size) > MAX_INPUT_BYTES) throw tooLarge(path);
  }

  const files: InputFile[] = [];
  let size = 0;
  for (const path of distinct) {
    const name = path === '-' ? 'stdin' : path;
    if (path === '-' && process.stdin.isTTY) process.stderr.write('Paste the text, then press Ctrl-D on a new line.\n');
    const chunks: Buffer[] = [];
    try {
      for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
        if ((size += chunk.length) > MAX_INPUT_BYTES) throw tooLarge(name);
        chunks.push(chunk);
      }
    } catch (error) {
      unreadable(name, error);
    }
    files.push({ name, bytes: Buffer.concat(chunks) });
  }
  return files;
}
