export const counted = (count: number, noun: string) =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** The first few, and how many are left. */
export const someOf = (names: string[], most = 12) =>
  names.slice(0, most).join(', ') +
  (names.length > most ? ` and ${(names.length - most).toLocaleString('en')} more` : '');
