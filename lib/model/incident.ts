import { z } from 'zod';
import { findingSchema } from './finding';
import { MAX_NOTE_LENGTH, MAX_TITLE_LENGTH } from './limits';
import { matrixSchema, nodeFilterSchema } from './matrix';
import { nodeReportSchema } from './node-report';
import { timeSchema } from './primitives';
import { fleetTimelineSchema, nodeTimelineSchema } from './timeline';

export const MAX_INCIDENT_NODES = 200;

export const incidentTitleSchema = z.string().trim().min(1).max(MAX_TITLE_LENGTH);
export const noteTextSchema = z.string().trim().min(1).max(MAX_NOTE_LENGTH);

export const newIncidentSchema = z.object({
  cluster: z.string(),
  title: incidentTitleSchema,
  /** Without `nodes`, `groups` or `findings`: every fault, and the nodes that have one. */
  nodes: z.array(z.string()).max(MAX_INCIDENT_NODES).optional(),
  /** Group ids: their findings, on `nodes` if those are given and else everywhere. */
  groups: z.array(z.string()).max(10_000).optional(),
  /** Finding ids. */
  findings: z.array(z.string()).max(10_000).optional(),
  /** The Fleet screen's filters: only findings that pass them are frozen. */
  filter: nodeFilterSchema.optional(),
  /** A past moment to freeze instead of now. */
  at: timeSchema.optional(),
  note: noteTextSchema.optional(),
});
export type NewIncident = z.infer<typeof newIncidentSchema>;

export const noteSchema = z.object({
  id: z.string(),
  text: z.string(),
  author: z.string().optional(),
  createdAt: timeSchema,
});
export type Note = z.infer<typeof noteSchema>;

export const frozenSchema = z.object({
  asOf: timeSchema,
  /** The cluster could not be seen at `asOf`: what was frozen was last seen at this time. */
  unwatchedSince: timeSchema.optional(),
  /** What the nodes of each of the first groups had in common, by group id. */
  leads: z.record(z.string(), z.array(z.string())).optional(),
  findings: z.array(findingSchema),
  nodes: z.array(nodeReportSchema),
  /** Nodes with findings whose details were left out, past MAX_INCIDENT_NODES. */
  omittedNodes: z.int(),
  matrix: matrixSchema,
  timelines: z.array(nodeTimelineSchema),
  fleetTimeline: fleetTimelineSchema.optional(),
});
export type Frozen = z.infer<typeof frozenSchema>;

/** An incident of release 0.1 tells only by a gap in its timeline that its cluster could not be seen. */
export const lastSeenOf = ({
  asOf,
  unwatchedSince,
  fleetTimeline,
}: Pick<Frozen, 'asOf' | 'unwatchedSince' | 'fleetTimeline'>) =>
  unwatchedSince ?? fleetTimeline?.gaps.find(({ from, to }) => from < asOf && (to === null || to > asOf))?.from;

export const incidentSummarySchema = z.object({
  id: z.string(),
  title: z.string(),
  cluster: z.string(),
  author: z.string().optional(),
  createdAt: timeSchema,
  findingCount: z.int(),
  nodeCount: z.int(),
});
export type IncidentSummary = z.infer<typeof incidentSummarySchema>;

export const incidentSchema = incidentSummarySchema.extend({ ...frozenSchema.shape, notes: z.array(noteSchema) });
export type Incident = z.infer<typeof incidentSchema>;

/** `unknown` where the node's sockets cannot be seen. A conflict stays `open` while its port is taken, though its victim has exited. */
export const outcomeSchema = z.enum(['open', 'cleared', 'node-gone', 'unknown']);
export type Outcome = z.infer<typeof outcomeSchema>;

/** How an incident's findings and nodes stand today. */
export const incidentNowSchema = z.object({
  /** Why there is no "now": the cluster is gone or unreachable, or was an import. */
  unavailable: z.string().optional(),
  cluster: z.string().optional(),
  /** By finding id. */
  outcomes: z.record(z.string(), outcomeSchema),
  findings: z.array(findingSchema),
  matrix: matrixSchema.optional(),
});
export type IncidentNow = z.infer<typeof incidentNowSchema>;
