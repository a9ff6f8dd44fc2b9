/** Computes each input's value the first time that it is asked for. Inputs with the same `keyOf` share one value. */
export function once<I, V>(compute: (input: I) => V, keyOf?: (input: I) => unknown): (input: I) => V {
  const known = new Map<unknown, V>();
  return (input) => {
    const key = keyOf ? keyOf(input) : input;
    return known.get(key) ?? known.set(key, compute(input)).get(key)!;
  };
}
