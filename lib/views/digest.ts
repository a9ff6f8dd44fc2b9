import { hash } from 'node:crypto';

/** A short key, safe in a URL, that is equal for equal values. */
export const digest = (value: unknown) => hash('sha1', JSON.stringify(value)).slice(0, 16);
