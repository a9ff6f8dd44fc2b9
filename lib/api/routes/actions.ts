import type { Context } from 'hono';
import { z } from 'zod';
import { maySee } from '@/lib/api/access';
import { ok, type Api, type Env } from '@/lib/api/route';
import type { Fleet } from '@/lib/fleet/fleet';
import { actionSchema, type Action } from '@/lib/model/action';
import { plural } from '@/lib/model/count';
import { toTime } from '@/lib/model/primitives';
import { formatMatcher, type Silence } from '@/lib/model/silence';

const query = z.object({
  cluster: z.string().max(300).optional(),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
  cursor: z
    .string()
    .regex(/^\d{1,15}\.[\w-]+$/)
    .optional()
    .meta({ description: 'The `next` of the page before' }),
});

/** Call it once the change is stored, and before it is acknowledged. */
export const recordAction = (
  c: Context<Env>,
  fleet: Fleet,
  action: Omit<Action, 'id' | 'at' | 'user'> & { id?: string },
) => fleet.history.actions.record({ ...action, user: c.var.user });

export function aboutSilence({ id, title, matchers, findings, author, reason, expiresAt }: Silence) {
  const scope = matchers?.map(formatMatcher).join(' ') ?? title ?? plural(findings.length, 'finding');
  return { object: { type: 'silence', id, title: scope, author } as const, reason, expiresAt };
}

export function actionRoutes(api: Api, fleet: Fleet) {
  api.openapi(
    {
      method: 'get',
      path: '/actions',
      summary: 'Who silenced, lifted, renamed or deleted what, newest first',
      request: { query },
      responses: ok(z.object({ actions: z.array(actionSchema), next: z.string().optional() })),
    },
    async (c) => {
      const { cluster, limit, cursor } = c.req.valid('query');
      const [at, id] = cursor?.split('.') ?? [];
      const found = await fleet.history.actions.list({
        cluster: cluster || undefined,
        after: id ? { at: toTime(Number(at)), id } : undefined,
        limit: limit + 1,
        where: (action) => maySee(c, { cluster: action.cluster, author: action.object.author }),
      });
      const last = found.length > limit ? found[limit - 1] : undefined;
      return c.json({ actions: found.slice(0, limit), next: last && `${Date.parse(last.at)}.${last.id}` }, 200);
    },
  );
}
