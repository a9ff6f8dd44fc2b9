/** Computes each key's value the first time that it is asked for. */
export function once<K, V>(compute: (key: K) => V): (key: K) => V {
  const known = new Map<K, V>();
  return (key) => known.get(key) ?? known.set(key, compute(key)).get(key)!;
}
