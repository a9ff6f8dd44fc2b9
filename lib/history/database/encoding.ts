import { hash, randomBytes } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import {
  brotliCompressSync,
  brotliDecompressSync,
  constants,
  createBrotliCompress,
  createBrotliDecompress,
} from 'node:zlib';
import { parseChunked, stringifyChunked } from '@discoveryjs/json-ext';

/** PostgreSQL refuses NUL in text, and both databases mangle lone surrogates. JSON's escapes carry both. */
export const escapeText = (text: string) => JSON.stringify(text).slice(1, -1);
export const unescapeText = (stored: string) => JSON.parse(`"${stored}"`) as string;

function sortKeys(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(sortKeys);
  const sorted: Record<string, unknown> = {};
  for (const key of Object.keys(value).sort()) {
    const item = sortKeys((value as Record<string, unknown>)[key]);
    // A probed program chooses its reply's keys, and assigning this one would set the prototype.
    if (key === '__proto__') Object.defineProperty(sorted, key, { value: item, enumerable: true });
    else sorted[key] = item;
  }
  return sorted;
}

/** The same text for equal values, whatever the order of their keys. */
export const canonicalJson = (value: unknown) => JSON.stringify(sortKeys(value));

export const digestOf = (json: string) => hash('sha256', json, 'base64url').slice(0, 16);

/** At this quality Brotli is faster than gzip's fastest, and makes a node's view a third smaller. */
const QUICK = { params: { [constants.BROTLI_PARAM_QUALITY]: 2, [constants.BROTLI_PARAM_LGWIN]: 16 }, chunkSize: 2048 };
const THOROUGH = { params: { [constants.BROTLI_PARAM_QUALITY]: 4 } };

export const pack = (json: string) => brotliCompressSync(json, QUICK);
/** Node pools only small buffers. With its default of 16 KiB, reading a fleet leaves tens of megabytes to the collector. */
export const unpackText = (stored: Buffer) => brotliDecompressSync(stored, { chunkSize: 4000 }).toString();
export const unpack = <T>(stored: Buffer) => JSON.parse(unpackText(stored)) as T;

const CHUNK_BYTES = 128 * 1024;

/** For values of many megabytes. Their JSON is never held whole, and requests are answered between its chunks. */
export const packLarge = (value: unknown): Promise<Buffer> =>
  pipeline(stringifyChunked(value, { highWaterMark: CHUNK_BYTES }), createBrotliCompress(THOROUGH), buffer);
export const unpackLarge = <T>(stored: Buffer): Promise<T> =>
  parseChunked(createBrotliDecompress({ chunkSize: CHUNK_BYTES }).end(stored));

/** 128 random bits, in hex so that no chat or Markdown renderer cuts a link short. */
export const randomId = () => randomBytes(16).toString('hex');
