import type { Hash } from 'node:crypto';
import { on } from 'node:events';
import { pipeline, Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { Busboy } from '@fastify/busboy';
import { z } from 'zod';
import { Chunks } from '@/lib/bundle/chunks';
import type { Input } from '@/lib/bundle/unpack';
import { givenNodeSchema } from '@/lib/model/import';
import { InputError, messageOf } from '@/lib/model/input-error';

/** Gives the request's body, a chunk at a time. */
export type NextChunk = () => Promise<Uint8Array | undefined>;

/** The parser holds back for one large file, but would buffer any number of small ones. */
const MAX_WAITING_FILES = 100;

const malformed = (error: unknown) => new InputError(`Malformed FormData request. ${messageOf(error)}`);
const noFiles = () => new InputError('files: expected files, as from curl -F files=@capture.txt');

const chosenSchema = z.record(z.string(), givenNodeSchema.min(1));

function parseChosen(json: string): [file: string, node: string][] {
  try {
    return Object.entries(chosenSchema.parse(JSON.parse(json)));
  } catch {
    throw new InputError('nodes must give files the names of their nodes, as in {"ss.txt": "worker-1"}.');
  }
}

/**
 * The files of a multipart form, each as a stream. One with a folder in its name is read as a part of that folder.
 * The field `nodes` goes into `chosen`, which is whole once the last file has been given.
 * `digest` takes in what the form says, and not its boundary, which differs each time that it is sent.
 */
export async function* uploadedFiles(
  contentType: string,
  nextChunk: NextChunk,
  chosen = new Map<string, string>(),
  digest?: Hash,
): AsyncGenerator<Input> {
  let nodes = '{}';
  let [count, waiting] = [0, 0];
  const source = (async function* () {
    for (let chunk; (chunk = await nextChunk());) {
      yield Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
      while (waiting > MAX_WAITING_FILES) await sleep(1);
    }
  })();
  try {
    const form = new Busboy({ headers: { 'content-type': contentType }, preservePath: true });
    form.on('field', (field, value) => {
      if (field === 'files') form.destroy(noFiles());
      if (field === 'nodes') nodes = value;
    });
    form.on('file', (_field, stream) => {
      waiting++;
      // A file's failure is met when it is read, which may be after it has happened.
      stream.on('error', () => {});
    });
    const files = on(form, 'file', { close: ['finish'] } as object);
    pipeline(Readable.from(source), form, () => {});
    for await (const [field, stream, name = ''] of files) {
      digest?.update(JSON.stringify([field, name]));
      const content = new Chunks(async function* () {
        try {
          for await (const chunk of stream) {
            digest?.update(chunk);
            yield chunk;
          }
        } catch (error) {
          throw malformed(error);
        }
      });
      if (field === 'files' && ++count) yield { name, content, inFolder: name.includes('/') };
      await content.drain();
      waiting--;
    }
  } catch (error) {
    throw error instanceof InputError ? error : malformed(error);
  } finally {
    waiting = -Infinity;
    // A question that is still open would take the answer meant for the worker's next job.
    await source.return();
    // A browser shows a refusal only once it has sent the whole body.
    while (await nextChunk());
  }
  if (!count) throw noFiles();
  digest?.update(nodes);
  for (const [file, node] of parseChosen(nodes)) chosen.set(file, node);
}
