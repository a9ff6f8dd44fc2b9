import type { HttpBindings } from '@hono/node-server';
import type { OpenAPIHono } from '@hono/zod-openapi';
import type { Context } from 'hono';
import { z } from 'zod';
import { apiErrorSchema } from '@/lib/model/api';
import { timeSchema } from '@/lib/model/primitives';
import type { Access } from '@/lib/model/role';

/** `access` is undefined where the server has no sign-in, and everyone may do everything. */
export type Env = { Bindings: HttpBindings; Variables: { user: string | undefined; access: Access | undefined } };
export type Api = OpenAPIHono<Env>;

/** Aborts when the connection closes. The request's own signal is lost once a guard has copied the request. */
export function clientGone({ env: { outgoing } }: Context<Env>): AbortSignal {
  if (outgoing.destroyed) return AbortSignal.abort();
  const gone = new AbortController();
  outgoing.once('close', () => gone.abort());
  return gone.signal;
}

const json = <T extends z.ZodType>(schema: T, description: string) => ({
  description,
  content: { 'application/json': { schema } },
});
const failure = { default: json(apiErrorSchema, 'An error') };

export const ok = <T extends z.ZodType>(schema: T) => ({ 200: json(schema, 'OK'), ...failure });
export const created = <T extends z.ZodType>(schema: T) => ({ 201: json(schema, 'Created'), ...failure });
export const done = { 204: { description: 'Done' }, ...failure };
export const okOrFile = (schema: z.ZodType, type: string) => ({
  200: { description: 'OK', content: { 'application/json': { schema }, [type]: { schema: z.string() } } },
  ...failure,
});
export const jsonBody = <T extends z.ZodType>(schema: T) => ({
  required: true,
  content: { 'application/json': { schema } },
});

/** Documents a body without having the main thread read and validate it, since a worker does that. */
export const bodyForWorker = (mediaType: string, schema: z.ZodType) => ({
  required: true,
  content: { [mediaType]: { schema: z.toJSONSchema(schema, { io: 'input' }) as object } },
});

export const clusterParams = z.object({ cluster: z.string() });
export const nodeParams = clusterParams.extend({ node: z.string() });
export const idParams = z.object({ id: z.string().regex(/^[\w-]{1,100}$/) });

/** Arrives as epoch milliseconds. A `+` that was not escaped in the URL has become a space by now. */
export const timeParam = z
  .preprocess((text) => String(text).replace(/ (?=\d\d:\d\d$)/, '+'), timeSchema)
  .transform(Date.parse)
  .optional();

export const atQuery = z.object({ at: timeParam.meta({ description: 'A past moment to show instead of now' }) });
export const formatQuery = z.object({
  format: z.enum(['json', 'csv']).optional().meta({ description: 'Download as a file' }),
});
