import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { plainText } from '@/lib/capture/lines';
import type { Chunks } from './chunks';

const BLOCK_BYTES = 2 ** 16;

/** A file's lines, some at a time. A line is cut at `longest`, so that one without an end cannot fill the memory. */
export async function* linesOf(content: Chunks, longest: number): AsyncGenerator<string[]> {
  const decoder = new TextDecoder(getBOMEncoding(await content.peek(3)) ?? 'utf-8');
  let [unfinished, held] = ['', ''];
  for await (const chunk of content) {
    for (let at = 0; at < chunk.length; at += BLOCK_BYTES) {
      const text = held + decoder.decode(chunk.subarray(at, at + BLOCK_BYTES), { stream: true });
      // The next block may begin with the rest of a CR LF.
      held = text.endsWith('\r') ? '\r' : '';
      const lines = plainText(text.slice(0, text.length - held.length)).split(/\r{0,2}\n|\r/);
      lines[0] = (unfinished + lines[0]).slice(0, longest);
      unfinished = lines.pop()!;
      yield lines;
    }
  }
  if (unfinished) yield [unfinished];
}
