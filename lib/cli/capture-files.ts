import { createReadStream } from 'node:fs';
import { basename, resolve } from 'node:path';
import { Chunks } from '@/lib/bundle/chunks';
import { readInputs } from '@/lib/bundle/read-inputs';
import type { Input } from '@/lib/bundle/unpack';
import { statAll, standardInput } from './input-files';

/** A folder's name may be its node's, which `.` is not. */
const folderName = (path: string) =>
  /^\.\.?$/.test(basename(path)) ? resolve(path) : path.replace(/(?<=.)[/\\]+$/, '');

/** Reads the files, folders and archives that a command is given, and `-`. */
export async function readCaptureFiles(paths: string[], options: Parameters<typeof readInputs>[1]) {
  const stats = await statAll(paths);
  const inputs = [...new Set(paths)].map((path): Input => {
    if (path === '-') return { name: 'stdin', content: new Chunks(standardInput) };
    if (stats.get(path)!.isDirectory()) return { name: folderName(path), onDisk: path };
    // A pipe, as from `<(command)`, cannot be opened a second time.
    const onDisk = stats.get(path)!.isFile() ? path : undefined;
    return { name: path, content: new Chunks(() => createReadStream(path)), onDisk };
  });
  return readInputs(inputs, options);
}
