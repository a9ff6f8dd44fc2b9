/** Made on first use: it loads 5 MiB of locale data, which the agent never needs. */
let counts: Intl.NumberFormat | undefined;

export const formatCount = (count: number) => (counts ??= new Intl.NumberFormat('en-US')).format(count);

/** `1 node`, `5,000 nodes`. */
export const plural = (count: number, one: string, many = `${one}s`) =>
  `${formatCount(count)} ${count === 1 ? one : many}`;

/** The first few, and how many are left. */
export const someOf = (names: string[], most = 12) =>
  names.slice(0, most).join(', ') + (names.length > most ? ` and ${formatCount(names.length - most)} more` : '');
