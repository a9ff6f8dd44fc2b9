import { z } from 'zod';
import { findingKindSchema, severitySchema } from './finding';
import { probeVerdictSchema } from './matrix';
import { nodeChangeSchema } from './node-change';
import { nodeEventSchema } from './objects';
import { portSchema, timeSchema } from './primitives';

/** By the server's clock, `from` included and `to` not. It may begin before the range asked for; `to` is null while it lasts. */
const spanSchema = z.object({ from: timeSchema, to: timeSchema.nullable() });

/** A span of which nothing is known, because the server or the node's agent was not watching. */
export const gapSchema = spanSchema.extend({ cause: z.enum(['server', 'agent']) });
export type Gap = z.infer<typeof gapSchema>;

const rangeSchema = z.object({
  from: timeSchema,
  to: timeSchema,
  /** The earliest moment that history still holds. */
  earliest: timeSchema.optional(),
  gaps: z.array(gapSchema),
});

export const nodeTimelineSchema = rangeSchema.extend({
  node: z.string(),
  /** One for each Node object that has had this name. */
  lives: z.array(spanSchema.extend({ uid: z.string().optional() })),
  /** Who held each port. A new one begins when the pids or the probe's verdict change. */
  intervals: z.array(
    spanSchema.extend({
      ...portSchema.shape,
      owners: z.array(z.object({ name: z.string(), pid: z.int().optional() })),
      probe: probeVerdictSchema.optional(),
      random: z.boolean().optional(),
    }),
  ),
  findings: z.array(
    spanSchema.extend({
      id: z.string(),
      kind: findingKindSchema,
      severity: severitySchema,
      title: z.string(),
      summary: z.string(),
      ports: z.array(portSchema),
    }),
  ),
  /** `at` is when the server first saw the event, and `seenAt` when it last saw it change. */
  events: z.array(nodeEventSchema.extend({ at: timeSchema, seenAt: timeSchema })),
  /** Reboots, upgrades and rollouts, if there were any. `at` is when the server saw each. */
  changes: z.array(nodeChangeSchema.extend({ at: timeSchema })).optional(),
  /** The range held too many changes; it was narrowed to the latest ones. */
  truncated: z.boolean().optional(),
});
export type NodeTimeline = z.infer<typeof nodeTimelineSchema>;

export const fleetTimelineSchema = rangeSchema.extend({
  /** Nodes with a fault of each kind, from `at` until the next point. */
  points: z.array(z.object({ at: timeSchema, nodes: z.partialRecord(findingKindSchema, z.int()) })),
  /** Reboots, upgrades and rollouts, if there were any. Each took place `count` times, first at `from` and last at `to`. */
  changes: z.array(nodeChangeSchema.extend({ from: timeSchema, to: timeSchema, count: z.int() })).optional(),
  /** There were too many of those, and the earliest are left out. */
  truncated: z.boolean().optional(),
});
export type FleetTimeline = z.infer<typeof fleetTimelineSchema>;
