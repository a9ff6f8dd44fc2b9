import { useState } from 'react';

/** React's key for each row in view, by its index. */
export type RowKeys = Map<number, number>;

/**
 * A row keeps its key while it is in view. After a jump the new rows take over the elements of the old ones, which
 * look much the same: styling a screenful of new elements would take a long frame.
 */
export function rekey(before: RowKeys, indexes: number[]): RowKeys {
  const freed = [...before].flatMap(([index, key]) => (indexes.includes(index) ? [] : key));
  // The focused row always stays. In a smaller step, reuse would only make React move the rows that remain.
  const reusable = before.size - freed.length <= 1 ? freed : [];
  let highest = Math.max(0, ...before.values());
  return new Map(indexes.map((index) => [index, before.get(index) ?? reusable.shift() ?? ++highest]));
}

export function useRowKeys(indexes: number[]): RowKeys {
  const [keys, setKeys] = useState<RowKeys>(new Map());
  if (indexes.length === keys.size && indexes.every((index) => keys.has(index))) return keys;
  const next = rekey(keys, indexes);
  setKeys(next);
  return next;
}
