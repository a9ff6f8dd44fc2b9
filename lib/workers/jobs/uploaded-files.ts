import { on } from 'node:events';
import { pipeline, Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { Busboy } from '@fastify/busboy';
import { Chunks } from '@/lib/bundle/chunks';
import type { Input } from '@/lib/bundle/unpack';
import { InputError, messageOf } from '@/lib/model/input-error';

/** Gives the request's body, a chunk at a time. */
export type NextChunk = () => Promise<Uint8Array | undefined>;

/** The parser holds back for one large file, but would buffer any number of small ones. */
const MAX_WAITING_FILES = 100;

const malformed = (error: unknown) => new InputError(`Malformed FormData request. ${messageOf(error)}`);
const noFiles = () => new InputError('files: expected files, as from curl -F files=@capture.txt');

/** The files of a multipart form, each as a stream. One with a folder in its name is read as a part of that folder. */
export async function* uploadedFiles(contentType: string, nextChunk: NextChunk): AsyncGenerator<Input> {
  let [count, waiting] = [0, 0];
  const source = (async function* () {
    for (let chunk; (chunk = await nextChunk());) {
      yield Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
      while (waiting > MAX_WAITING_FILES) await sleep(1);
    }
  })();
  try {
    const form = new Busboy({ headers: { 'content-type': contentType }, preservePath: true });
    form.on('field', (field) => field === 'files' && form.destroy(noFiles()));
    form.on('file', (_field, stream) => {
      waiting++;
      // A file's failure is met when it is read, which may be after it has happened.
      stream.on('error', () => {});
    });
    const files = on(form, 'file', { close: ['finish'] } as object);
    pipeline(Readable.from(source), form, () => {});
    for await (const [field, stream, name = ''] of files) {
      const content = new Chunks(async function* () {
        try {
          yield* stream;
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
}
