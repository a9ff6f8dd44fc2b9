/** Keys of the rows that differ from the default, which is folded unless the list holds `all`. */
export type Unfolding = string[];

export const ALL = 'all';

export const isUnfolded = (unfolding: Unfolding, key: string) => unfolding.includes(ALL) !== unfolding.includes(key);

export const toggleRow = (unfolding: Unfolding, key: string): Unfolding =>
  unfolding.includes(key) ? unfolding.filter((other) => other !== key) : [...unfolding, key];
