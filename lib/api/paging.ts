import { z } from 'zod';
import { findingSchema } from '@/lib/model/finding';
import type { SortKey } from '@/lib/views/finding-groups';

const MAX_PAGE = 10_000;

const sortKeySchema = findingSchema.pick({ state: true, severity: true, kind: true, node: true, id: true });

const encode = (last: SortKey) => Buffer.from(JSON.stringify(sortKeySchema.parse(last))).toString('base64url');

function decode(cursor: string, context: z.RefinementCtx): SortKey {
  try {
    return sortKeySchema.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch {
    context.addIssue('expected the `next` of an earlier page');
    return z.NEVER;
  }
}

export const pageQuery = z.object({
  limit: z.coerce.number().int().min(1).max(MAX_PAGE).optional().meta({ description: 'Without it, all' }),
  cursor: z.string().transform(decode).optional().meta({ description: 'The `next` of the page before' }),
});

/**
 * A cursor holds the sort key of the last item given, not its position. Items that come and go between two requests,
 * that last one included, therefore make the next page neither skip nor repeat any other.
 */
export function pageOf<T extends SortKey>(
  items: T[],
  order: (a: SortKey, b: SortKey) => number,
  { limit = Infinity, cursor }: z.infer<typeof pageQuery>,
): { page: T[]; next?: string } {
  const rest = items.filter((item) => !cursor || order(item, cursor) > 0).sort(order);
  return { page: rest.slice(0, limit), next: rest.length > limit ? encode(rest[limit - 1]!) : undefined };
}
