import { deserialize, serialize } from 'node:v8';
import { forEachYielding } from '@/lib/model/yielding';

const SLICE_LENGTH = 200;

/** A long list as slices of bytes, which the server can decode between requests. `items` only carries the type. */
export type EncodedList<Item> = { slices: Uint8Array[]; items?: Item[] };

export function encodeList<Item>(items: Item[]): EncodedList<Item> {
  const slices = [];
  for (let start = 0; start < items.length; start += SLICE_LENGTH)
    slices.push(serialize(items.slice(start, start + SLICE_LENGTH)));
  return { slices };
}

export async function decodeList<Item>({ slices }: EncodedList<Item>): Promise<Item[]> {
  const items: Item[] = [];
  await forEachYielding(slices, (slice) => items.push(...deserialize(slice)));
  return items;
}
