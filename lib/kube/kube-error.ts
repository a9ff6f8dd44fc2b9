import type { IncomingMessage } from 'node:http';
import { messageOf } from '@/lib/model/input-error';

const MAX_MESSAGE = 1000;

export class KubeError extends Error {
  override name = 'KubeError';
  /** The HTTP status, where the API server answered. */
  status?: number;
  /** With a status, the API server's reason (`NotFound`). Else the system's code, `CREDENTIALS` or `PROXY`. */
  code?: string;
  retryAfterMs?: number;

  constructor(message: string, details: { status?: number; code?: string; retryAfterMs?: number } = {}) {
    super(message);
    Object.assign(this, details);
  }
}

export const hasStatus = (error: unknown, status: number) => error instanceof KubeError && error.status === status;

export function failure(error: unknown): KubeError {
  if (error instanceof KubeError) return error;
  const { code } = error as { code?: unknown };
  // A refusal on each of a name's addresses is an AggregateError, which has no message.
  return new KubeError(messageOf(error) || String(code), { code: typeof code === 'string' ? code : undefined });
}

/** Names the proxy by its host alone, since its URL may hold a password. */
export const proxyFailure = (proxy: URL, what: string) =>
  new KubeError(`the proxy at ${proxy.host} ${what}`, { code: 'PROXY' });

function parseStatus(body: string): { message?: string; reason?: string } {
  try {
    return JSON.parse(body) ?? {};
  } catch {
    return { message: body.trim() };
  }
}

export function refusal({ statusCode: status, statusMessage, headers }: IncomingMessage, body: string): KubeError {
  const { message, reason } = parseStatus(body);
  const seconds = Number(headers['retry-after']);
  return new KubeError(String(message || `${status} ${statusMessage}`).slice(0, MAX_MESSAGE), {
    status,
    code: reason,
    retryAfterMs: seconds >= 0 ? seconds * 1000 : undefined,
  });
}
