import { groupBy } from '@/lib/model/group-by';

export function addTo<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

export type Group<T> = [T, ...T[]];

export const groupsOf = <T>(items: Iterable<T>, keyOf: (item: T) => unknown): Group<T>[] => [
  ...groupBy(items, keyOf).values(),
];

export const uniqueBy = <T>(items: Iterable<T>, keyOf: (item: T) => unknown) =>
  groupsOf(items, keyOf).map(([first]) => first);

export const compareText = (a: string, b: string) => Number(a > b) - Number(a < b);
