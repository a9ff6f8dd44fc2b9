import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { HistoryUnavailable } from '@/lib/history/history';
import type { ApiErrorBody } from '@/lib/model/api';
import { InputError } from '@/lib/model/input-error';
import { Refusal, REFUSAL_STATUS } from '@/lib/model/refusal';

const WRONG_TYPE = 'Set Content-Type: application/json, or multipart/form-data for an import.';

/** For the routes whose body a worker reads, which the API's own validation therefore never sees. */
export function requireContentType(c: Context, type: RegExp) {
  if (!type.test(c.req.header('content-type') ?? '')) throw new InputError(WRONG_TYPE);
}

/** The refusal that an error stands for, or undefined for a fault of Portlight's own. */
export function refusalOf(error: unknown): Refusal | undefined {
  if (error instanceof Refusal) return error;
  if (error instanceof HTTPException && error.status === 415) return new Refusal('bad-request', WRONG_TYPE);
  if (error instanceof InputError || error instanceof HTTPException) return new Refusal('bad-request', error.message);
  if (error instanceof HistoryUnavailable) return new Refusal('unavailable', error.message);
  return undefined;
}

export function errorResponse(c: Context, refusal: Refusal | undefined) {
  const error = refusal ?? { code: 'internal', message: "Portlight failed to answer. The server's log has the cause." };
  const body: ApiErrorBody = { error: { code: error.code, message: error.message } };
  return c.json(body, refusal ? REFUSAL_STATUS[refusal.code] : 500);
}
