import { z } from 'zod';
import { findingKindSchema, findingSchema, findingStateSchema, severitySchema } from './finding';
import { timeSchema } from './primitives';

/** The same finding on one node or many. Its size does not depend on how many. */
export const groupSchema = z.object({
  id: z.string(),
  kind: findingKindSchema,
  severity: severitySchema,
  title: z.string(),
  nodeCount: z.int(),
  /** Differs from `nodeCount` where findings have no node, or share one. */
  findingCount: z.int(),
  /** How many of its findings are in each state. */
  states: z.partialRecord(findingStateSchema, z.int()),
  /** The earliest of its findings. */
  since: timeSchema.optional(),
  /** The first few of its nodes. */
  firstNodes: z.array(z.string()),
  /** Its first finding in full: an open one, if there is any. */
  example: findingSchema,
});
export type Group = z.infer<typeof groupSchema>;

/** The part of a group that is in one state, with the `key` of its `FindingGroup`. */
export const groupInStateSchema = groupSchema.extend({ key: z.string() });
export type GroupInState = z.infer<typeof groupInStateSchema>;
