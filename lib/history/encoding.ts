import { createHash, randomBytes } from 'node:crypto';
import { promisify } from 'node:util';
import { constants, gunzip, gunzipSync, gzip, gzipSync } from 'node:zlib';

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

export const digestOf = (json: string) => createHash('sha256').update(json).digest().toString('base64url', 0, 12);

/** Small output chunks come from Node's shared pool; the default allocates 16 KB for each call. */
export const pack = (json: string) => gzipSync(json, { level: constants.Z_BEST_SPEED, chunkSize: 2048 });
export const unpack = <T>(stored: Buffer) => JSON.parse(gunzipSync(stored).toString()) as T;

/** For values of many megabytes: compresses off the event loop. */
export const packLarge = (value: unknown) => promisify(gzip)(JSON.stringify(value));
export const unpackLarge = async <T>(stored: Buffer) => JSON.parse((await promisify(gunzip)(stored)).toString()) as T;

/** 128 random bits, in hex so that no chat or Markdown renderer cuts a link short. */
export const randomId = () => randomBytes(16).toString('hex');
