import { z } from 'zod';
import { kubeNodeSchema, nodeEventSchema, podSchema, serviceSchema } from './objects';
import { daemonSetSchema } from './preflight';
import { timeSchema } from './primitives';
import { socketTableSpecSchema } from './socket-table';

export const SCAN_KIND = 'PortlightScan';

const scannedNodeSchema = z.object({
  name: z.string(),
  node: kubeNodeSchema.optional(),
  spec: socketTableSpecSchema.optional(),
  /** In place of `spec`: why there is none, and the way out. */
  unseen: z.string().optional(),
  pods: z.array(podSchema).default([]),
  /** `pods` lacks none that the node had while it was read. */
  allPods: z.boolean().optional(),
  events: z.array(nodeEventSchema).default([]),
});
export type ScannedNode = z.infer<typeof scannedNodeSchema>;

/** What `scan --save` writes. Users keep these files, so a field may be added but never changed. Objects are trimmed, and hold no secret. */
export const scanSchema = z.object({
  kind: z.literal(SCAN_KIND),
  version: z.literal(1),
  scannedAt: timeSchema,
  /** The kinds of object that were listed, such as `Pods`, with how many were kept. */
  listed: z.record(z.string(), z.int()).default({}),
  nodes: z.array(scannedNodeSchema),
  services: z.array(serviceSchema).default([]),
  pendingPods: z.array(podSchema).default([]),
  daemonSets: z.array(daemonSetSchema).default([]),
});
export type Scan = z.infer<typeof scanSchema>;

/** A scan that the dashboard can start, or has started. */
export const scanStatusSchema = z.object({
  /** What a scan would create. Absent where this server may not scan. */
  plan: z.string().optional(),
  state: z.enum(['idle', 'running', 'done', 'failed']),
  /** Nodes that are done with, and all of them. */
  done: z.int(),
  total: z.int(),
  /** The result's page. */
  url: z.string().optional(),
  error: z.string().optional(),
});
export type ScanStatus = z.infer<typeof scanStatusSchema>;
