import { parseAsIndex, useQueryStates } from 'nuqs';

const PARSERS = { page: parseAsIndex, claims: parseAsIndex };
export type PageKey = keyof typeof PARSERS;

/** The pages that a node's two tables of ports were turned to, if they were. */
export const usePortPages = () => useQueryStates(PARSERS);
