import type { ApiErrorBody } from '@/lib/model/api';
import { apiUrl, withParams, type Params } from './url';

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

type Options = { method?: string; params?: Params; body?: FormData | object; signal?: AbortSignal };

/** Calls a route under /api/v1. A body is sent as JSON, unless it is a form. Throws `ApiError`. */
export async function api<T = void>(path: string, { method = 'GET', params, body, signal }: Options = {}): Promise<T> {
  const json = body !== undefined && !(body instanceof FormData);

  try {
    const response = await fetch(apiUrl(path, params), {
      method,
      headers: json ? { 'content-type': 'application/json' } : undefined,
      body: json ? JSON.stringify(body) : (body as FormData | undefined),
      signal,
    });
    if (response.status === 401) {
      location.assign(withParams('/auth/sign-in', { next: location.pathname + location.search }));
    }
    if (!response.ok) throw await errorOf(response);
    return (response.status === 204 ? undefined : await response.json()) as T;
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
