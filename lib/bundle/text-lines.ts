import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import type { Chunks } from './chunks';

const BLOCK_BYTES = 2 ** 16;

/** A file's lines, some at a time. A line is cut at `longest`, so that one without an end cannot fill the memory. */
export async function* linesOf(content: Chunks, longest: number): AsyncGenerator<string[]> {
  const decoder = new TextDecoder(getBOMEncoding(await content.peek(3)) ?? 'utf-8');
  let unfinished = '';
  for await (const chunk of content) {
    for (let at = 0; at < chunk.length; at += BLOCK_BYTES) {
      const lines = decoder.decode(chunk.subarray(at, at + BLOCK_BYTES), { stream: true }).split('\n');
      lines[0] = (unfinished + lines[0]).slice(0, longest);
      unfinished = lines.pop()!;
      yield lines;
    }
  }
  if (unfinished) yield [unfinished];
}
