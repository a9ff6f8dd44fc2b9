import type { ZodError } from 'zod';
import { plainIssue } from './plain-issue';

/** Input or usage that the user can correct: exit 2 in a terminal, a 4xx over HTTP. The message names the cause. */
export class InputError extends Error {
  override name = 'InputError';
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export const invalid = ({ issues }: ZodError) =>
  new InputError(issues.slice(0, 5).map(plainIssue).join('; ').replaceAll('.; ', '. '));
