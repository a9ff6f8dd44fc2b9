import { z } from 'zod';
import { severitySchema } from './finding';
import { timeSchema } from './primitives';

export const MAX_MATCHERS = 20;

/** Alertmanager's matcher. It is strict, since a misspelt `isEqual: false` would silence the opposite of what was meant. */
export const matcherSchema = z.strictObject({
  /** `kind`, `severity`, `port`, `owner`, `node`, or else the key of a node label. */
  name: z.string().trim().min(1).max(330),
  value: z.string().trim().max(1000),
  isRegex: z.boolean().default(false),
  isEqual: z.boolean().default(true),
});
export type Matcher = z.infer<typeof matcherSchema>;

export const operatorOf = ({ isRegex, isEqual }: Pick<Matcher, 'isRegex' | 'isEqual'>) =>
  isRegex ? (isEqual ? '=~' : '!~') : isEqual ? '=' : '!=';
export const formatMatcher = (matcher: Matcher) => `${matcher.name}${operatorOf(matcher)}"${matcher.value}"`;

const exactlyOne = (...values: unknown[]) => values.filter((value) => value !== undefined).length === 1;

export const newSilenceSchema = z
  .object({
    findings: z.array(z.string().max(100)).min(1).max(10_000).optional().meta({ description: 'Finding ids' }),
    group: z.string().min(1).max(100).optional().meta({ description: 'A group id, in place of `findings`' }),
    matchers: z.array(matcherSchema).min(1).max(MAX_MATCHERS).optional().meta({ description: 'All must match' }),
    reason: z.string().trim().min(1).max(1000),
    duration: z
      .string()
      .regex(/^(\d{1,7}[smhdw]){1,5}$/, 'expected a duration such as 4h, 1h30m or 7d')
      .optional()
      .meta({ description: "From now by the server's clock, in place of `expiresAt`" }),
    expiresAt: timeSchema.optional(),
  })
  .refine((it) => exactlyOne(it.findings, it.group, it.matchers), 'Give one of `findings`, `group` and `matchers`.')
  .refine((it) => exactlyOne(it.duration, it.expiresAt), 'Give either `duration` or `expiresAt`.');
export type NewSilence = z.infer<typeof newSilenceSchema>;

export const silenceSchema = z.object({
  id: z.string(),
  /** Finding ids. Empty where `group` or `matchers` say what is silenced. */
  findings: z.array(z.string()),
  group: z.string().optional(),
  matchers: z.array(matcherSchema).optional(),
  /** By finding id, the program that had the port when the silence was made. Another program there is not silenced. */
  holders: z.record(z.string(), z.string()).optional(),
  /** The findings on which a silence of a group or of matchers was lifted. */
  except: z.array(z.object({ id: z.string(), node: z.string().nullable() })).optional(),
  /** What was silenced, in words, for when it has cleared. */
  title: z.string().optional(),
  reason: z.string(),
  author: z.string().optional(),
  createdAt: timeSchema,
  expiresAt: timeSchema,
});
export type Silence = z.infer<typeof silenceSchema>;

export const listedSilenceSchema = silenceSchema.extend({
  /** What it covers now. */
  covers: z.object({
    findingCount: z.int(),
    nodeCount: z.int(),
    groupCount: z.int(),
    /** The ten largest, each with its first ten nodes. */
    groups: z.array(
      z.object({
        id: z.string(),
        title: z.string(),
        severity: severitySchema,
        nodeCount: z.int(),
        nodes: z.array(z.string()),
      }),
    ),
  }),
});
export type ListedSilence = z.infer<typeof listedSilenceSchema>;
