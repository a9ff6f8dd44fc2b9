import { z } from 'zod';
import { timeSchema } from './primitives';

export const newSilenceSchema = z.object({
  /** Finding ids. */
  findings: z.array(z.string().max(100)).min(1).max(10_000),
  reason: z.string().trim().min(1).max(1000),
  expiresAt: timeSchema,
});
export type NewSilence = z.infer<typeof newSilenceSchema>;

export const silenceSchema = newSilenceSchema.extend({
  id: z.string(),
  author: z.string().optional(),
  createdAt: timeSchema,
});
export type Silence = z.infer<typeof silenceSchema>;
