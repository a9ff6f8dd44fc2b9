// Folders and each format of archive, as a list of entries. A link is listed, and never followed.
import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { open, readdir, unlink, type FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { ReadableStream as NodeStream } from 'node:stream/web';
import { createGunzip } from 'node:zlib';
import { extract } from 'tar-stream';
import xz from 'xz-decompress';
import { fromFdPromise, getFileNameLowLevel } from 'yauzl';
import { Chunks } from './chunks';

/** One that is not a plain file has no `content`. `size` is what the archive states, and `onDisk` a real path. */
export type Entry = { path: string; isFolder: boolean; content?: Chunks; size?: number; onDisk?: string };

const MAGIC = {
  gzip: [0, '1f8b08'],
  xz: [0, 'fd377a585a00'],
  zip: [0, '504b0304'],
  tar: [257, '757374617200'],
} as const;
const GNU_TAR = 'ustar  \0';

export function formatOf(start: Buffer): keyof typeof MAGIC | undefined {
  if (start.toString('latin1', 257, 265) === GNU_TAR) return 'tar';
  return (Object.keys(MAGIC) as (keyof typeof MAGIC)[]).find((format) => {
    const [at, magic] = MAGIC[format];
    return start.toString('hex', at, at + magic.length / 2) === magic;
  });
}

/** A failure of the source ends `stream` with the same error, which is where its reader meets it. */
const piped = <T>(source: Chunks, stream: T) =>
  pipeline(Readable.from(source), stream as NodeJS.WritableStream, () => {}) as T;

export async function* decompress(format: 'gzip' | 'xz', content: Chunks): AsyncGenerator<Uint8Array> {
  if (format === 'gzip') yield* piped(content, createGunzip({ chunkSize: 2 ** 16 }));
  else yield* new xz.XzReadableStream(NodeStream.from(content) as ReadableStream) as unknown as NodeStream<Uint8Array>;
}

export async function* tarEntries(archive: Chunks): AsyncGenerator<Entry> {
  for await (const stream of piped(archive, extract())) {
    const { name, type, size } = stream.header;
    const content = new Chunks(() => stream as AsyncIterable<Uint8Array>);
    yield { path: name, isFolder: type === 'directory', size, content: type === 'file' ? content : undefined };
    await content.drain();
  }
}

const FILE_TYPE = 0o170000;
const PLAIN_FILE = 0o100000;

/** `onCount` hears of the number of entries before any is read. */
export async function* zipEntries(file: FileHandle, onCount: (entries: number) => void): AsyncGenerator<Entry> {
  // Decoding names would also refuse the whole archive for one such as `../a`, which is only a label here.
  const zip = await fromFdPromise(file.fd, { decodeStrings: false, autoClose: false });
  onCount(zip.entryCount);
  for await (const entry of zip.eachEntry()) {
    const path = getFileNameLowLevel(entry.generalPurposeBitFlag, entry.fileNameRaw, entry.extraFields, false);
    const type = (entry.externalFileAttributes >>> 16) & FILE_TYPE || PLAIN_FILE;
    const content = new Chunks(() => {
      if (entry.isEncrypted()) throw new Error('it is encrypted, so unpack the archive first');
      return zip.openReadStreamPromise(entry);
    });
    const size = entry.uncompressedSize;
    yield { path, isFolder: path.endsWith('/'), size, content: type === PLAIN_FILE ? content : undefined };
    await content.close();
  }
}

export async function* folderEntries(folder: string, within = ''): AsyncGenerator<Entry> {
  let children;
  try {
    children = await readdir(join(folder, within), { withFileTypes: true });
  } catch (error) {
    if (!within) throw error;
    yield { path: within, isFolder: false, content: new Chunks(() => Promise.reject(error)) };
    return;
  }
  for (const child of children) {
    const path = within ? `${within}/${child.name}` : child.name;
    const onDisk = join(folder, path);
    const content = child.isFile() ? new Chunks(() => createReadStream(onDisk)) : undefined;
    yield { path, isFolder: child.isDirectory(), content, onDisk };
    await content?.close();
    if (child.isDirectory()) yield* folderEntries(folder, path);
  }
}

/** A file that loses its name at once, so that nothing is left however the process ends. */
export async function temporaryCopy(chunks: AsyncIterable<Uint8Array>): Promise<FileHandle> {
  const path = join(tmpdir(), `portlight-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  try {
    await unlink(path);
    for await (const chunk of chunks) await file.appendFile(chunk);
    return file;
  } catch (error) {
    await file.close();
    throw error;
  }
}
