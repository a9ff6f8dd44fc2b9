import { z } from 'zod';
import { sightSchema } from './node-view';
import { timeSchema } from './primitives';

export const connectionProblemSchema = z.object({
  cause: z.enum(['unreachable', 'credentials', 'forbidden', 'missing-crd', 'throttled', 'error']),
  /** The plural resource name, where only that one is affected. */
  resource: z.string().optional(),
  /** Names the cause and what to do about it. */
  message: z.string(),
});
export type ConnectionProblem = z.infer<typeof connectionProblemSchema>;

export const connectionSchema = z.object({
  /** `degraded`: the API server answers, but some resources cannot be read. `lost`: nothing is current. */
  state: z.enum(['connecting', 'connected', 'degraded', 'lost']),
  /** While lost: when the data was last known to be current. Absent if there never was any. */
  dataAt: timeSchema.optional(),
  problems: z.array(connectionProblemSchema),
});
export type Connection = z.infer<typeof connectionSchema>;

export const clusterSummarySchema = z.object({
  name: z.string(),
  /** The context's own name, or an import's title. */
  title: z.string(),
  source: z.enum(['kubernetes', 'local', 'demo', 'import']),
  connection: connectionSchema,
  /** Where the clock of a recording or an import stands still. */
  frozenAt: timeSchema.optional(),
  nodes: z.int(),
  sight: z.record(sightSchema, z.int()).meta({ required: sightSchema.options }),
  /** Open findings by severity, and the others by state. */
  findings: z.object({ critical: z.int(), warning: z.int(), info: z.int(), pending: z.int(), silenced: z.int() }),
});
export type ClusterSummary = z.infer<typeof clusterSummarySchema>;

export const historyStatusSchema = z.object({
  /** `standby`: another replica writes. */
  state: z.enum(['recording', 'standby', 'paused']),
  reason: z.string().optional(),
  /** Beside `paused`: changes are still written, but some records cannot be stored or shown. */
  partly: z.boolean().optional(),
  retentionMs: z.number(),
});
export type HistoryStatus = z.infer<typeof historyStatusSchema>;

export const receiverStatusSchema = z.object({
  /** `webhook`, `slack-2`, … Never its URL. */
  name: z.string(),
  /** Notifications that it has yet to take. */
  waiting: z.int(),
  /** By this replica, since it started. */
  sent: z.int(),
  dropped: z.int(),
  /** While the last attempt has failed. */
  failure: z.object({ reason: z.string(), since: timeSchema }).optional(),
});
export type ReceiverStatus = z.infer<typeof receiverStatusSchema>;

export const clusterListSchema = z.object({
  clusters: z.array(clusterSummarySchema),
  history: historyStatusSchema,
  /** Why the changed catalog file was not taken. The last good one stays in use. */
  catalogProblem: z.string().optional(),
  /** The same for the policy file. */
  policyProblem: z.string().optional(),
  /** Where notifications go. */
  receivers: z.array(receiverStatusSchema).optional(),
});
export type ClusterList = z.infer<typeof clusterListSchema>;

/** The moment that a response shows. Ages are measured from `asOf`, and a permalink pins it. */
export const momentSchema = z.object({
  asOf: timeSchema,
  /** It was read from history. */
  past: z.boolean(),
  /** Portlight was not watching at `asOf`: what is shown was last seen at this time. */
  unwatchedSince: timeSchema.optional(),
});
export type Moment = z.infer<typeof momentSchema>;
