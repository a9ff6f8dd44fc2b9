import { parseAsString, useQueryStates } from 'nuqs';
import type { NodeFilter } from '@/lib/model/matrix';

export type Filters = Record<keyof NodeFilter, string>;

export const NO_FILTERS: Filters = { node: '', selector: '', fact: '', port: '', owner: '', state: '' };

// Not parsed here: the server validates them, so an invalid filter shows an error instead of being ignored.
const text = parseAsString.withDefault('');
const parsers = { node: text, selector: text, fact: text, port: text, owner: text, state: text };

export const useFilters = () => useQueryStates(parsers, { history: 'push' });

export const isFiltered = (filters: Filters) => Object.values(filters).some((value) => value.trim());
