import { ReadableStream as NodeStream } from 'node:stream/web';
import { setImmediate } from 'node:timers/promises';
import { stringifyChunked } from '@discoveryjs/json-ext';
import type { Context } from 'hono';
import { csvHeader, csvRows, type Columns } from '@/lib/views/csv';

const BATCH_ROWS = 500;

/** A header that saves the response as a file. Only plain characters of the name survive. */
export const attachment = (name: string, extension: string) => ({
  'Content-Disposition': `attachment; filename="${
    name
      .replace(/[^\w.-]+/g, '-')
      .replace(/^[.-]+/, '')
      .slice(0, 80) || 'portlight'
  }.${extension}"`,
});

type Chunks = AsyncIterable<string | Uint8Array> | Uint8Array[];

/** Takes each chunk only when the client is ready for it, and no more once the client has gone. */
function stream(c: Context, chunks: Chunks, headers: Record<string, string>) {
  async function* bytes() {
    for await (const chunk of chunks) if (chunk.length) yield typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
  }
  return c.body(NodeStream.from(bytes()) as ReadableStream, 200, headers) as never;
}

/** Encodes rows in batches, with other requests answered in between. */
async function* inBatches<T>(rows: T[], encode: (batch: T[]) => string) {
  for (let start = 0; start < rows.length; start += BATCH_ROWS)
    yield await setImmediate(encode(rows.slice(start, start + BATCH_ROWS)));
}

/** `lines` are rows that are already CSV. */
export function csvLinesDownload(c: Context, name: string, columns: Columns<never>, lines: Chunks) {
  async function* chunks() {
    yield csvHeader(columns);
    yield* lines;
  }
  return stream(c, chunks(), { 'Content-Type': 'text/csv; charset=utf-8', ...attachment(name, 'csv') });
}

export const csvDownload = <T>(c: Context, name: string, columns: Columns<T>, rows: T[]) =>
  csvLinesDownload(
    c,
    name,
    columns,
    inBatches(rows, (batch) => csvRows(columns, batch)),
  );

/** `{...head, [field]: [...]}`. Each of `items` is the inside of a JSON array. */
export function jsonItemsStream(
  c: Context,
  head: object,
  field: string,
  items: Chunks,
  headers?: Record<string, string>,
) {
  async function* chunks() {
    yield JSON.stringify({ ...head, [field]: [] }).slice(0, -2);
    let separator = '';
    for await (const some of items) {
      if (some.length === 0) continue;
      yield* [separator, some];
      separator = ',';
    }
    yield ']}';
  }
  return stream(c, chunks(), { 'Content-Type': 'application/json', ...headers });
}

/** `{...head, [field]: rows}`, without encoding all rows at once. */
export const jsonStream = (
  c: Context,
  head: object,
  field: string,
  rows: unknown[],
  headers?: Record<string, string>,
) =>
  jsonItemsStream(
    c,
    head,
    field,
    inBatches(rows, (batch) => JSON.stringify(batch).slice(1, -1)),
    headers,
  );

/** JSON of many megabytes, with other requests answered between its chunks. */
export function jsonDownload(c: Context, value: object, headers?: Record<string, string>) {
  async function* chunks() {
    for (const chunk of stringifyChunked(value, { highWaterMark: 2 ** 17 })) yield await setImmediate(chunk);
  }
  return stream(c, chunks(), { 'Content-Type': 'application/json', ...headers });
}

/** JSON that a worker has encoded. Its type is the job's to keep, so this fits any route. */
export const jsonBytes = (c: Context, bytes: Uint8Array) => stream(c, [bytes], { 'Content-Type': 'application/json' });
