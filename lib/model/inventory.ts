import { z } from 'zod';
import { findingGroupSchema } from './finding';
import { groupInStateSchema } from './group';
import { cellSchema, cellStateSchema } from './matrix';
import { sightSchema } from './node-view';
import { portSchema, timeSchema } from './primitives';

/** One socket, or one port that is declared, forwarded or wanted without a socket. */
export const inventoryRowSchema = portSchema.extend({
  node: z.string(),
  sight: sightSchema,
  /** When the node's sockets were last known to be so. Absent if there are none, or they were pasted. */
  seenAt: timeSchema.optional(),
  state: cellStateSchema,
  address: z.string().optional(),
  owner: z.string().optional(),
  pids: z.array(z.int()),
  pod: z.string().optional(),
  unit: z.string().optional(),
});
export type InventoryRow = z.infer<typeof inventoryRowSchema>;

/** Which nodes get a row though no use is seen there: those that cannot be seen, and for one port also those where it is free. */
export const includedSchema = z.enum(['unknown', 'free,unknown']);
export type Included = z.infer<typeof includedSchema>;

/** With `include`, a row may also be `free` or `unknown`. Such a row has a port only if the filter names a single one. */
export const exportRowSchema = inventoryRowSchema
  .partial({ protocol: true, port: true })
  .extend({ state: z.enum([...cellStateSchema.options, 'free', 'unknown']) });
export type ExportRow = z.infer<typeof exportRowSchema>;

/** Nodes on which a port is used in the same way. */
export const holderGroupSchema = z.object({
  /** Who holds the socket. Null where none is bound or its owner could not be read. */
  owner: z.string().nullable(),
  /** The workload or systemd unit that it runs in. */
  runsIn: z.string().optional(),
  binding: z.enum(['exposed', 'loopback', 'unbound']),
  /** The nodes' sockets are stale or out of sight, so `binding` is only what was last seen, if anything was. */
  unseen: z.boolean().optional(),
  state: cellStateSchema,
  critical: cellSchema.shape.critical,
  /** Workloads and Services that declare the port. */
  declaredBy: z.array(z.string()),
  /** The kind of rule that takes the port, where there is neither a socket nor a pod behind it. */
  forwardedBy: z.string().optional(),
  /** It has a fault, or differs from most of the nodes in sight. */
  odd: z.boolean(),
  nodes: z.array(z.string()),
});
export type HolderGroup = z.infer<typeof holderGroupSchema>;

export const portReportSchema = portSchema.extend({
  /** Catalog components that use it by default. */
  components: z.array(z.string()),
  /** Odd ones first. */
  holders: z.array(holderGroupSchema),
  free: z.array(z.string()),
  /** Nodes without fresh data: never counted as free. */
  unknown: z.array(z.string()),
  groups: z.array(findingGroupSchema),
});
export type PortReport = z.infer<typeof portReportSchema>;

/** `nodes` holds the first few of `nodeCount`. */
export const nodeListSchema = z.object({ nodeCount: z.int(), nodes: z.array(z.string()) });

export const portSummarySchema = portReportSchema.extend({
  holders: z.array(holderGroupSchema.extend(nodeListSchema.shape)),
  free: nodeListSchema,
  unknown: nodeListSchema,
  groups: z.array(groupInStateSchema),
});
export type PortSummary = z.infer<typeof portSummarySchema>;

/** In the order in which they are listed. */
export const SEARCH_TYPES = [
  'port',
  'range',
  'address',
  'node',
  'process',
  'unit',
  'service',
  'pod',
  'fact',
  'incident',
] as const;

export const searchResultSchema = z.object({
  type: z.enum(SEARCH_TYPES),
  label: z.string(),
  detail: z.string(),
  cluster: z.string(),
  url: z.string(),
  /** Of a port or a range: nothing is seen to use it. */
  unused: z.boolean().optional(),
  /** The cluster cannot be seen, and this is how it stood at that time. */
  unwatchedSince: timeSchema.optional(),
});
export type SearchResult = z.infer<typeof searchResultSchema>;
