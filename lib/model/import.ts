import { z } from 'zod';
import { formatCount, plural, someOf } from './count';
import { PROTOCOLS } from './port';
import { timeSchema } from './primitives';

/** A bind error that was read and is in no finding. `line` is that of its first occurrence. */
const setAsideErrorSchema = z.object({
  file: z.string().optional(),
  line: z.int().optional(),
  node: z.string().optional(),
  /** As namespace/name. */
  pod: z.string().optional(),
  program: z.string().optional(),
  port: z.int().optional(),
  message: z.string(),
  reason: z.string(),
  count: z.int(),
});
export type SetAsideError = z.infer<typeof setAsideErrorSchema>;

/** A node that the input lists more than once, differently. Where the listings differ, only the last counts. */
const replacedSchema = z.object({ node: z.string(), files: z.array(z.string()) });

export function describeReplaced({ node, files }: z.infer<typeof replacedSchema>): string {
  const where = files.length ? ` in ${someOf(files)}` : '';
  return `The listings of ${node}${where} differ, and only the last counts. A fault in an earlier one is not shown.`;
}

/** A node's name as a user gives it. A browser would read `.` and `..` in its page's path as folders. */
export const givenNodeSchema = z
  .string()
  .trim()
  .max(253)
  .refine((name) => !/^\.\.?$/.test(name), 'a name needs more than dots');

export const importPreviewSchema = z.object({
  /** Each file, folder or archive that was read. One with only the cluster's objects has no `nodes`. */
  files: z.array(z.object({ name: z.string(), nodes: z.array(z.string()) })),
  replaced: z.array(replacedSchema),
});
export type ImportPreview = z.infer<typeof importPreviewSchema>;

/** What was made of the input. It quotes only the phrase of a bind error, since a paste may hold secrets. */
export const captureReportSchema = z.object({
  read: z.array(z.object({ file: z.string(), format: z.string(), node: z.string().optional(), count: z.int() })),
  /** Lines `line` to `lastLine`. `suspect` ones look like data that could not be read; the others look like prose. */
  notUnderstood: z.array(
    z.object({ file: z.string(), line: z.int(), lastLine: z.int(), reason: z.string(), suspect: z.boolean() }),
  ),
  /** Entries past the cap on `notUnderstood`. */
  moreNotUnderstood: z.int(),
  /** Absent from imports that an earlier release stored. */
  setAside: z.array(setAsideErrorSchema).optional(),
  replaced: z.array(replacedSchema).optional(),
  /** The files of folders and archives that were not used, by why. */
  skipped: z.array(z.object({ reason: z.string(), count: z.int() })).optional(),
  /** What uses each port that the user named, on each node. */
  ports: z
    .array(
      z.object({ node: z.string(), protocol: z.enum(PROTOCOLS).optional(), port: z.int(), uses: z.array(z.string()) }),
    )
    .optional(),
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

/** Who logged an error that was set aside, and where it stands in the input. */
export function setAsideSource({ file, line, node, pod, program, count }: SetAsideError): string {
  const who = pod ? `pod ${pod}` : program;
  return [file && `${file}:${line}`, who, node && `on ${node}`, count > 1 && `${count} times`]
    .filter(Boolean)
    .join(', ');
}

export function describeSkipped(skipped: NonNullable<CaptureReport['skipped']>): string {
  const total = skipped.reduce((sum, { count }) => sum + count, 0);
  const reasons = skipped.map(({ reason, count }) => `${formatCount(count)} ${reason}`);
  return `Skipped ${plural(total, 'file')}: ${reasons.join(', ')}.`;
}
