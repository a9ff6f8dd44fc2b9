// Apart from the schemas that enforce them, so that a page can state a limit without loading zod.
export const MAX_INPUT_BYTES = 64 * 1024 * 1024;
/** An import of folders or archives, which are read as they stream. */
export const MAX_BUNDLE_BYTES = 2 * 2 ** 30;
export const MAX_TITLE_LENGTH = 200;
export const MAX_NOTE_LENGTH = 20_000;
/** How many nodes a summary names, of a list that grows with the fleet. */
export const FIRST_NODES = 12;
