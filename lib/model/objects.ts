// Kubernetes objects, trimmed to what Portlight uses. No environment, command line or annotation survives trimming.
import { z } from 'zod';
import { labelsSchema, portSchema, timeSchema } from './primitives';
import type { SocketTableSpec } from './socket-table';

const taintSchema = z.object({ key: z.string(), value: z.string().optional(), effect: z.string() });

export const kubeNodeSchema = z.object({
  name: z.string(),
  uid: z.string().optional(),
  createdAt: timeSchema.optional(),
  labels: labelsSchema,
  taints: z.array(taintSchema),
  addresses: z.array(z.string()),
  ready: z.boolean().optional(),
  cordoned: z.boolean(),
  /** Deleted, or tainted for removal by an autoscaler. */
  leaving: z.boolean(),
  /** The agent runs only on `linux`. */
  platform: z.enum(['linux', 'windows', 'virtual']),
  kubeletVersion: z.string().optional(),
  kernelVersion: z.string().optional(),
  osImage: z.string().optional(),
  containerRuntimeVersion: z.string().optional(),
  providerId: z.string().optional(),
  /** New after each reboot. */
  bootId: z.string().optional(),
});
export type KubeNode = z.infer<typeof kubeNodeSchema>;

/** A port that a pod takes on its node. */
export const podPortSchema = portSchema.extend({
  container: z.string(),
  hostIP: z.string().optional(),
  /** `host-port` is forwarded and needs no socket; the other two are bound by a host-network pod. */
  via: z.enum(['host-port', 'container-port', 'probe']),
});
export type PodPort = z.infer<typeof podPortSchema>;

const containerSchema = z.object({
  name: z.string(),
  /** The current container's id, without the runtime's prefix. */
  id: z.string().optional(),
  /** As the pod's spec names it. Init and debug containers that only pass have none. */
  image: z.string().optional(),
  running: z.boolean(),
  ready: z.boolean(),
  restarts: z.int(),
  /** Why it is not running, such as CrashLoopBackOff. */
  reason: z.string().optional(),
});

/** Only pods that use the host's network or a hostPort, and have not finished, are kept. */
export const podSchema = z.object({
  namespace: z.string(),
  name: z.string(),
  uid: z.string().optional(),
  /** A static pod's cgroup carries the kubelet's own UID for it, not that of its mirror in the API. */
  staticUid: z.string().optional(),
  node: z.string().optional(),
  /** The controller, with a ReplicaSet resolved to its Deployment. */
  workload: z.object({ kind: z.string(), name: z.string() }).optional(),
  /** The hash of the workload's template from which the pod was made. */
  revision: z.string().optional(),
  hostNetwork: z.boolean(),
  /** Of a pod with a network of its own, once its status has them. */
  ips: z.array(z.string()).optional(),
  phase: z.string(),
  terminating: z.boolean(),
  ports: z.array(podPortSchema),
  containers: z.array(containerSchema),
  nodeSelector: labelsSchema.optional(),
  /** The one node that required affinity allows, as for a DaemonSet's pod. */
  pinnedTo: z.string().optional(),
  /** What the scheduler says of ports, while the pod is unschedulable. */
  unschedulable: z.string().optional(),
  unschedulableSince: timeSchema.optional(),
});
export type Pod = z.infer<typeof podSchema>;

export const servicePortSchema = portSchema.extend({
  via: z.enum(['node-port', 'health-check', 'external-ip']),
  /** Of an `external-ip`. */
  address: z.string().optional(),
});
export type ServicePort = z.infer<typeof servicePortSchema>;

/** Only Services that take a port on nodes are kept. */
export const serviceSchema = z.object({
  namespace: z.string(),
  name: z.string(),
  dualStack: z.boolean(),
  ports: z.array(servicePortSchema),
});
export type Service = z.infer<typeof serviceSchema>;

/** Only events about a port, a node's lifecycle or a scale-up are kept. */
export const nodeEventSchema = z.object({
  /** Stable while the event repeats. */
  id: z.string(),
  /** The node that it is about, which for a Service's event is named only in the message. */
  node: z.string().optional(),
  object: z.object({ kind: z.string(), name: z.string(), namespace: z.string().optional() }),
  warning: z.boolean(),
  reason: z.string(),
  /** Only a phrase that Portlight knows. In what release 0.1 stored, it is whole. */
  message: z.string(),
  reporter: z.string().optional(),
  count: z.int(),
  /** By the reporter's clock, which may be wrong. */
  firstAt: timeSchema.optional(),
  lastAt: timeSchema.optional(),
});
export type NodeEvent = z.infer<typeof nodeEventSchema>;

/** `writtenAt` is the API server's time of the last write, in epoch milliseconds: it does not depend on the node's clock. */
export type Heartbeat = { node: string; renewTime?: string; writtenAt?: number };
export type Table = { node: string; writtenAt?: number } & ({ spec: SocketTableSpec } | { malformed: string });
