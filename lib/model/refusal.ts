import { InputError } from './input-error';

export const REFUSAL_STATUS = {
  'bad-request': 400,
  unauthenticated: 401,
  forbidden: 403,
  'not-found': 404,
  expired: 410,
  'too-large': 413,
  'rate-limited': 429,
  unavailable: 503,
} as const;

/** A request that cannot be met, with the `code` that the API gives for it. */
export class Refusal extends InputError {
  constructor(
    readonly code: keyof typeof REFUSAL_STATUS,
    message: string,
  ) {
    super(message);
  }
}
