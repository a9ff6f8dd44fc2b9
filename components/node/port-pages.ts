import { parseAsIndex, useQueryStates } from 'nuqs';

const PARSERS = { page: parseAsIndex, claims: parseAsIndex };
export type PageKey = keyof typeof PARSERS;

/** The current page of each of a node's two port tables. `claims` is the URL's released name for the declared ports. */
export const usePortPages = () => useQueryStates(PARSERS);
