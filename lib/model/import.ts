import { z } from 'zod';
import { timeSchema } from './primitives';

/** What was made of the input. It quotes none of it, since a paste may hold secrets. */
export const captureReportSchema = z.object({
  read: z.array(z.object({ file: z.string(), format: z.string(), node: z.string().optional(), count: z.int() })),
  /** Lines `line` to `lastLine`. `suspect` ones look like data that could not be read; the others look like prose. */
  notUnderstood: z.array(
    z.object({ file: z.string(), line: z.int(), lastLine: z.int(), reason: z.string(), suspect: z.boolean() }),
  ),
  /** Entries past the cap on `notUnderstood`. */
  moreNotUnderstood: z.int(),
  /** What the input leaves open, and the command that would settle it. */
  unknowns: z.array(z.object({ nodes: z.array(z.string()), question: z.string(), command: z.string() })),
});
export type CaptureReport = z.infer<typeof captureReportSchema>;

export const importSummarySchema = z.object({
  id: z.string(),
  /** Its name under /clusters. */
  cluster: z.string(),
  title: z.string(),
  author: z.string().optional(),
  createdAt: timeSchema,
  expiresAt: timeSchema,
});
export type ImportSummary = z.infer<typeof importSummarySchema>;

export const importSchema = importSummarySchema.extend({ url: z.string(), report: captureReportSchema });
export type Import = z.infer<typeof importSchema>;
