export type NonEmpty<T> = [T, ...T[]];

export function addTo<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

/** Map.groupBy, which Node 20 lacks. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, NonEmpty<T>> {
  const groups = new Map<K, NonEmpty<T>>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

export const groupsOf = <T>(items: Iterable<T>, keyOf: (item: T) => unknown) => [...groupBy(items, keyOf).values()];

export const uniqueBy = <T>(items: Iterable<T>, keyOf: (item: T) => unknown) =>
  groupsOf(items, keyOf).map(([first]) => first);
