export const formatCount = (count: number) => count.toLocaleString('en-US');

/** `1 node`, `5,000 nodes`. */
export const plural = (count: number, one: string, many = `${one}s`) =>
  `${formatCount(count)} ${count === 1 ? one : many}`;
