import { z } from 'zod';
import { bindErrorSchema } from './bind-error';
import { kubeNodeSchema, nodeEventSchema, podSchema, serviceSchema } from './objects';
import { daemonSetSchema } from './preflight';
import { timeSchema } from './primitives';
import { outboundSchema, processSchema, socketSchema, socketTableSpecSchema } from './socket-table';

/** A process, joined with the catalog and the cluster. */
export const ownerSchema = processSchema.extend({
  component: z.string().optional(),
  unit: z.string().optional(),
  podUid: z.string().optional(),
  containerId: z.string().optional(),
  pod: z.object({ namespace: z.string(), name: z.string() }).optional(),
  container: z.string().optional(),
  /** Its pod is known, and reports other container ids than this one. */
  orphan: z.boolean().optional(),
});
export type Owner = z.infer<typeof ownerSchema>;

export const listenerSchema = socketSchema.extend({
  owners: z.array(ownerSchema),
  /** The tunnel device for which the kernel holds it. */
  device: z.string().optional(),
});
export type Listener = z.infer<typeof listenerSchema>;

/**
 * Where a node's sockets come from.
 * - `live`: an agent reports. `stale`: it stopped, and the sockets are its last report.
 * - `unconfirmed`: Portlight cannot tell whether its last report is current, as while the API server is away.
 * - `capture`: pasted output, or a scan.
 * - `no-agent`, `malformed` (its SocketTable), `not-covered` (Windows or virtual): there are none.
 */
export const sightSchema = z.enum(['live', 'capture', 'stale', 'unconfirmed', 'no-agent', 'malformed', 'not-covered']);
export type Sight = z.infer<typeof sightSchema>;

/** All that is known of one node, including what is not known. */
export const nodeViewSchema = socketTableSpecSchema.extend({
  name: z.string(),
  /** Absent where no Node object is known. */
  node: kubeNodeSchema.optional(),
  sight: sightSchema,
  /** When a stale or unconfirmed node was last heard from, by the server's clock. */
  heardAt: timeSchema.optional(),
  /** Set where a scan read the sockets, which are then as whole as an agent's. */
  scannedAt: timeSchema.optional(),
  /** Why the SocketTable is malformed, or why a scan did not see the node. */
  problem: z.string().optional(),
  /** Which lists are whole, so that what is not in them is known to be absent. */
  complete: z.object({ tcp: z.boolean(), udp: z.boolean(), sctp: z.boolean(), processes: z.boolean() }),
  listeners: z.array(listenerSchema),
  instances: z.array(ownerSchema),
  outbound: z.array(outboundSchema.extend({ owners: z.array(ownerSchema) })),
  bound: z.array(listenerSchema).optional(),
  boundSuspects: z.array(ownerSchema).optional(),
  pods: z.array(podSchema),
  /** Set beside `forwarding` where `pods` lacks none of the node's, so that a rule without a pod is stale. */
  allPods: z.boolean().optional(),
  events: z.array(nodeEventSchema),
  bindErrors: z.array(bindErrorSchema),
});
export type NodeView = z.infer<typeof nodeViewSchema>;

/** A whole cluster at one moment, as an import holds it. */
export const clusterFactsSchema = z.object({
  nodes: z.array(nodeViewSchema),
  services: z.array(serviceSchema),
  /** Pods that want a host port and have no node. */
  pendingPods: z.array(podSchema),
  daemonSets: z.array(daemonSetSchema).optional(),
});
export type ClusterFacts = z.infer<typeof clusterFactsSchema>;
