import { z } from 'zod';
import { portSchema, timeSchema } from './primitives';

const bindCauseSchema = z.enum(['address-in-use', 'address-unavailable', 'permission-denied']);

/** A failed bind. Repeats of one error are one entry, with a count. */
export const bindErrorSchema = portSchema.extend({
  /** Normalised; `::` where the text gives none, as in `:10256`. `port` is 0 for "any port". */
  address: z.string(),
  cause: bindCauseSchema,
  source: z.enum(['event', 'log']),
  /** Only the phrase that states the error, never the whole line, which may hold secrets. */
  message: z.string(),
  count: z.int(),
  /** Who complained, where the line's tag or wording tells. */
  program: z.string().optional(),
  pid: z.int().optional(),
  pod: z.object({ namespace: z.string().optional(), name: z.string() }).optional(),
  /** The Service whose NodePort or health check it was, as namespace/name. */
  service: z.string().optional(),
  /** An event's reason. */
  reason: z.string().optional(),
  lastAt: timeSchema.optional(),
});
export type BindError = z.infer<typeof bindErrorSchema>;
