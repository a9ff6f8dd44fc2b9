import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { stringifyChunked } from '@discoveryjs/json-ext';
import { stringify } from 'csv-stringify/sync';
import type { Context } from 'hono';

const BATCH_ROWS = 2000;

/** A header that saves the response as a file. Only plain characters of the name survive. */
export const attachment = (name: string, extension: string) => ({
  'Content-Disposition': `attachment; filename="${
    name
      .replace(/[^\w.-]+/g, '-')
      .replace(/^[.-]+/, '')
      .slice(0, 80) || 'portlight'
  }.${extension}"`,
});

/** Yields to the event loop between batches, so that a large export holds up nobody else. */
async function* batches<T>(rows: Iterable<T>) {
  let batch: T[] = [];
  for (const row of rows) {
    if (batch.push(row) < BATCH_ROWS) continue;
    yield batch;
    batch = [];
    await setImmediate();
  }
  if (batch.length) yield batch;
}

const body = (chunks: AsyncIterable<string>) =>
  Readable.toWeb(Readable.from(chunks, { objectMode: false })) as ReadableStream;

/** Spreadsheets skip leading blanks before they look for a formula, and some split cells at `;`, so all are quoted. */
const CSV = { escape_formulas: true, quoted_string: true, cast: { string: (text: string) => text.trimStart() } };

export function csvDownload<T>(
  c: Context,
  name: string,
  columns: Record<string, (row: T) => unknown>,
  rows: Iterable<T>,
) {
  async function* chunks() {
    yield stringify([Object.keys(columns)]);
    for await (const batch of batches(rows)) {
      yield stringify(
        batch.map((row) => Object.values(columns).map((cell) => cell(row))),
        CSV,
      );
    }
  }
  return c.body(body(chunks()), 200, { 'Content-Type': 'text/csv; charset=utf-8', ...attachment(name, 'csv') });
}

/** `{...head, [field]: rows}`, without holding all rows at once. */
export function jsonStream(
  c: Context,
  head: object,
  field: string,
  rows: Iterable<unknown>,
  headers?: Record<string, string>,
) {
  async function* chunks() {
    yield JSON.stringify({ ...head, [field]: [] }).slice(0, -2);
    let separator = '';
    for await (const batch of batches(rows)) {
      yield separator + JSON.stringify(batch).slice(1, -1);
      separator = ',';
    }
    yield ']}';
  }
  return c.body(body(chunks()), 200, { 'Content-Type': 'application/json', ...headers });
}

/** JSON of many megabytes, with other requests answered between its chunks. */
export function jsonDownload(c: Context, value: object, headers?: Record<string, string>) {
  async function* chunks() {
    for (const chunk of stringifyChunked(value, { highWaterMark: 2 ** 17 })) yield await setImmediate(chunk);
  }
  return c.body(body(chunks()), 200, { 'Content-Type': 'application/json', ...headers }) as never;
}

/** JSON that a worker has encoded. Its type is the job's to keep, so this fits any route. */
export const jsonBytes = (c: Context, bytes: Uint8Array<ArrayBuffer>) =>
  c.body(bytes, 200, { 'Content-Type': 'application/json' }) as never;
