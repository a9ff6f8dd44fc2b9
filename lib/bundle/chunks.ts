import { getSystemErrorMap } from 'node:util';
import { InputError, messageOf } from '@/lib/model/input-error';

/** The bytes of a file could not be had: it is a damaged archive, or the system refuses. The message is the cause. */
export class Unreadable extends Error {
  constructor(error: unknown) {
    // zlib has error numbers of its own.
    const { errno = 0, syscall } = error as NodeJS.ErrnoException;
    super((syscall && getSystemErrorMap().get(errno)?.[1]) || messageOf(error).replace(/\.$/, ''));
  }
}

/** Passes a source on, and turns its failure into `Unreadable`. */
export async function* orUnreadable<T>(open: () => AsyncIterable<T> | Promise<AsyncIterable<T>>): AsyncGenerator<T> {
  try {
    yield* await open();
  } catch (error) {
    throw error instanceof InputError || error instanceof Unreadable ? error : new Unreadable(error);
  }
}

/** A file's content, opened when it is first read. Its start can be looked at before it is known who reads it. */
export class Chunks {
  private readonly source: AsyncGenerator<Uint8Array>;
  private ahead: Uint8Array[] = [];

  constructor(open: () => AsyncIterable<Uint8Array> | Promise<AsyncIterable<Uint8Array>>) {
    this.source = orUnreadable(open);
  }

  /** At least the first `size` bytes, or all if there are fewer. They are still there to be read. */
  async peek(size: number): Promise<Buffer> {
    for (let held = this.ahead.reduce((sum, { length }) => sum + length, 0); held < size;) {
      const { value, done } = await this.source.next();
      if (done) break;
      this.ahead.push(value);
      held += value.length;
    }
    const start = Buffer.concat(this.ahead);
    this.ahead = [start];
    return start;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Uint8Array> {
    for (const chunk of this.ahead.splice(0)) if (chunk.length) yield chunk;
    for (let next; !(next = await this.source.next()).done;) yield next.value;
  }

  /** Reads past the rest, as a stream of many files needs before it gives the next. */
  async drain() {
    while (!(await this.source.next()).done);
  }

  async close() {
    await this.source.return(undefined);
  }
}
