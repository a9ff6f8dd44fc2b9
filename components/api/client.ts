import type { ApiErrorBody } from '@/lib/model/api';
import { forgetRepeatKey, repeatKey } from './repeat-key';
import type { Answer, Method, Query, RequestBody, Route } from './routes';
import { onSessionEnd, SESSION_ENDED } from './session-end';
import { apiUrl } from './url';

export class ApiError extends Error {
  /** `code` is the API's own, or `unreachable` when no answer came from Portlight. */
  constructor(
    readonly code: string,
    message: string,
    readonly status = 0,
  ) {
    super(message);
  }
}

type Options<R extends Route<M>, M extends Method> = {
  method?: M;
  params?: Query<R, M>;
  body?: RequestBody<R, M>;
  signal?: AbortSignal;
};

/** Calls a route under /api/v1. A body is sent as JSON, unless it is a form. Throws `ApiError`. */
export async function api<R extends Route<M>, M extends Method = 'GET'>(
  path: R,
  { method, params, body, signal }: Options<R, M> = {},
): Promise<Answer<R, M>> {
  const json = body !== undefined && !(body instanceof FormData);
  const repeatable = method === 'POST';
  const request = {
    method,
    headers: {
      ...(json && { 'content-type': 'application/json' }),
      ...(repeatable && { 'idempotency-key': repeatKey(path) }),
    },
    body: json ? JSON.stringify(body) : (body as FormData | undefined),
    signal,
  };
  try {
    const result = await send(apiUrl(path, params), request, async (response) =>
      response.status === 204 ? undefined : response.json(),
    );
    if (repeatable) forgetRepeatKey(path);
    return result;
  } catch (error) {
    // An earlier try, whose reply was lost, may have deleted it.
    if (method === 'DELETE' && (error as ApiError).code === 'not-found') return undefined as Answer<R, M>;
    throw error;
  }
}

/** An export, with the name that the server gives it. Throws `ApiError`. */
export const fetchFile = (url: string) =>
  send(url, {}, async (response) => ({
    blob: await response.blob(),
    name: /filename="(.+)"/.exec(response.headers.get('content-disposition') ?? '')?.[1],
  }));

async function send<T>(url: string, request: RequestInit, read: (response: Response) => Promise<T>): Promise<T> {
  try {
    const response = await fetch(url, request);
    if (response.status === 401) {
      onSessionEnd();
      throw new ApiError('unauthenticated', SESSION_ENDED, 401);
    }
    if (!response.ok) throw await errorOf(response);
    return await read(response);
  } catch (error) {
    if (error instanceof ApiError) throw error;
    throw new ApiError('unreachable', 'The Portlight server does not answer.');
  }
}

async function errorOf(response: Response): Promise<ApiError> {
  const { status } = response;
  const body = (await response.json().catch(() => undefined)) as Partial<ApiErrorBody> | undefined;
  return body?.error?.message
    ? new ApiError(body.error.code, body.error.message, status)
    : new ApiError('unreachable', `A proxy in front of Portlight answered with status ${status}.`, status);
}
