// What the incident screen reads. None of it grows with the number of findings or nodes, and none of it is stored.
import { z } from 'zod';
import { pageSchema } from './api';
import { findingSchema } from './finding';
import { groupSchema } from './group';
import { incidentNowSchema, incidentSchema, outcomeSchema } from './incident';
import { groupTimesSchema, memberTimesSchema } from './incident-times';
import { matrixSummarySchema } from './matrix';
import { nodeReportSchema } from './node-report';
import { timeSchema } from './primitives';
import { nodeTimelineSchema } from './timeline';

export const gridSchema = matrixSummarySchema.pick({ columns: true, rows: true });
export type Grid = z.infer<typeof gridSchema>;

export const thenSummarySchema = incidentSchema.omit({ findings: true, timelines: true }).extend({
  groups: z.array(groupSchema),
  /** Those whose sockets were frozen. */
  nodes: z.array(z.string()),
  matrix: gridSchema,
});
export type ThenSummary = z.infer<typeof thenSummarySchema>;

export const nowSummarySchema = z.object({
  ...incidentSchema.pick({ title: true, notes: true }).shape,
  ...incidentNowSchema.pick({ unavailable: true, cluster: true }).shape,
  /** For each of the incident's groups, how many of its findings have each outcome. */
  outcomes: z.record(z.string(), z.partialRecord(outcomeSchema, z.int())),
  /** When each of the incident's groups began and ended. */
  times: z.record(z.string(), groupTimesSchema),
  /** Of the findings on its nodes that the incident does not hold. */
  groups: z.array(groupSchema),
  /** Changes with the answer of `/now/matrix`, which is too large to poll. */
  matrixVersion: z.string().optional(),
});
export type NowSummary = z.infer<typeof nowSummarySchema>;

export const memberSchema = findingSchema.pick({
  id: true,
  group: true,
  node: true,
  kind: true,
  severity: true,
  state: true,
  since: true,
});
export type Member = z.infer<typeof memberSchema>;

export const memberPageSchema = pageSchema.extend({
  members: z.array(memberSchema.extend({ outcome: outcomeSchema, times: memberTimesSchema })),
});
export type MemberPage = z.infer<typeof memberPageSchema>;

/** Past MAX_INCIDENT_NODES a node has only its findings. */
export const frozenNodeSchema = z.object({
  name: z.string(),
  findings: z.array(findingSchema),
  report: nodeReportSchema.optional(),
  timeline: nodeTimelineSchema.optional(),
});
export type FrozenNode = z.infer<typeof frozenNodeSchema>;

/** `gone` is also true of a node that was replaced under its name. */
export const nodeNowSchema = z.object({ gone: z.boolean(), deletedAt: timeSchema.optional() });
export type NodeNow = z.infer<typeof nodeNowSchema>;
