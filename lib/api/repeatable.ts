import { hash } from 'node:crypto';
import type { Context } from 'hono';
import { z } from 'zod';
import type { Env } from './route';

export const repeatableHeaders = z.object({
  'idempotency-key': z.string().max(200).optional().meta({
    description: 'A request that repeats this key and its body stores nothing new, and gets the first answer',
  }),
});

/** The id of what a request creates, if it has an Idempotency-Key. Being stored as the record's own, it holds on every replica. */
export function repeatableId(c: Context<Env>, body: object): string | undefined {
  const key = c.req.header('idempotency-key');
  return key ? hash('sha256', JSON.stringify([key, c.var.user, c.req.path, body])).slice(0, 32) : undefined;
}
