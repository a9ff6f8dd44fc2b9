import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';
import { InputError, messageOf } from '@/lib/model/input-error';
import { MAX_INPUT_BYTES } from '@/lib/model/limits';

export type InputFile = { name: string; bytes: Uint8Array };

const tooLarge = (name: string) =>
  new InputError(`${name} takes the input over the limit of 64 MiB. Cut it down to the part that matters.`);

function cannotRead(name: string, error: unknown): string {
  const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);
  return `Cannot read ${name}: ${cause}.`;
}

async function checkPaths(paths: string[]) {
  const faults: string[] = [];
  let expected = 0;
  for (const path of paths) {
    const stats = await stat(path).catch((error) => void faults.push(cannotRead(path, error)));
    if (stats?.isDirectory()) faults.push(`${path} is a folder. Name the files in it.`);
    else if ((expected += stats?.size ?? 0) > MAX_INPUT_BYTES) throw tooLarge(path);
  }
  if (faults.length) throw new InputError(faults.join('\n'));
}

/** Reads FILE... and `-`. Files are refused by their size before any is read, and pipes as soon as they pass the limit. */
export async function readInputFiles(paths: string[]): Promise<InputFile[]> {
  const distinct = [...new Set(paths)];
  await checkPaths(distinct.filter((path) => path !== '-'));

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
      throw error instanceof InputError ? error : new InputError(cannotRead(name, error));
    }
    files.push({ name, bytes: Buffer.concat(chunks) });
  }
  return files;
}
