import { z } from 'zod';
import { timeSchema } from './primitives';

/** Something that a user did, kept after what they did it to is gone. */
export const actionSchema = z.object({
  id: z.string(),
  at: timeSchema,
  /** Absent where the server has no sign-in. */
  user: z.string().optional(),
  verb: z.enum(['silenced', 'lifted', 'renamed', 'deleted']),
  cluster: z.string(),
  object: z.object({
    type: z.enum(['silence', 'incident', 'import']),
    id: z.string(),
    title: z.string(),
    author: z.string().optional(),
  }),
  /** A silence's reason and end. */
  reason: z.string().optional(),
  expiresAt: timeSchema.optional(),
  /** Where a silence was lifted on one finding only, that finding's node, or its id if it has none. */
  only: z.string().optional(),
  formerTitle: z.string().optional(),
});
export type Action = z.infer<typeof actionSchema>;
