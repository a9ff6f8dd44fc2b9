import { z } from 'zod';
import { findingSchema } from './finding';
import { podPortSchema, servicePortSchema } from './objects';
import { policyFileSchema } from './policy';
import { labelsSchema, portRangeSchema, portSchema, protocolSchema } from './primitives';

export const MAX_MANIFESTS = 5000;
export const MAX_MANIFEST_PORTS = 1000;

export const requirementSchema = z.object({
  key: z.string(),
  operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Lt']),
  values: z.array(z.coerce.string()).nullish(),
});
export type Requirement = z.infer<typeof requirementSchema>;

export const nodeSelectorTermSchema = z.object({
  matchExpressions: z.array(requirementSchema).nullish(),
  matchFields: z.array(requirementSchema).nullish(),
});

export const tolerationSchema = z.object({
  key: z.string().nullish(),
  operator: z.enum(['', 'Equal', 'Exists', 'Gt', 'Lt']).nullish(),
  value: z.coerce.string().nullish(),
  effect: z.string().nullish(),
});

/** The fields of a pod's spec that choose its nodes. */
export const placementSchema = z.object({
  nodeName: z.string().optional(),
  nodeSelector: labelsSchema.optional(),
  /** Of required node affinity. */
  terms: z.array(nodeSelectorTermSchema).optional(),
  tolerations: z.array(tolerationSchema).optional(),
});
export type Placement = z.infer<typeof placementSchema>;

/** Only those that use the host's network are kept. */
export const daemonSetSchema = z.object({
  namespace: z.string(),
  name: z.string(),
  containers: z.array(z.string()),
  placement: placementSchema,
  rollingOut: z.boolean(),
});

/** `bind` is a port that its program binds and it does not declare. */
export const manifestPortSchema = portSchema.extend({
  via: z.enum([...podPortSchema.shape.via.options, ...servicePortSchema.shape.via.options, 'bind']),
  /** Without it: every address. */
  address: z.string().optional(),
  /** Where the program binds it, if the catalog or an annotation says so: an address, `link-local` or `node-address`. */
  boundTo: z.string().optional(),
  /** The catalog entry that binds it, the setting that moves it, and whether the kernel holds the socket. */
  component: z.string().optional(),
  setting: z.string().optional(),
  kernel: z.boolean().optional(),
});
export type ManifestPort = z.infer<typeof manifestPortSchema>;

/** All that the server is told of a workload or Service. The manifest itself, with its secrets, stays with the caller. */
export const manifestSchema = z.object({
  kind: z.string(),
  /** Without it, the object of this kind and name in any namespace counts as its running version. */
  namespace: z.string().optional(),
  name: z.string(),
  claims: z.array(manifestPortSchema).max(MAX_MANIFEST_PORTS),
  /** Of a Service: the protocols for which it leaves a node port to the API server. */
  unallocated: z.array(protocolSchema).max(3).optional(),
  /** A Service has none, and is on every node. */
  placement: placementSchema.optional(),
  /** It runs a program on the host's network that may bind other ports than these. */
  declaredOnly: z.boolean().optional(),
  /** The ports on which its annotation accepts collisions. */
  accepted: z
    .array(z.object({ from: z.int(), to: z.int(), protocol: portSchema.shape.protocol.optional() }))
    .max(MAX_MANIFEST_PORTS)
    .optional(),
});
export type Manifest = z.infer<typeof manifestSchema>;

export const checkRequestSchema = z.object({
  manifests: z.array(manifestSchema).max(MAX_MANIFESTS),
  nodePortRange: portRangeSchema.optional(),
  /** In place of the server's own. */
  policy: policyFileSchema.optional(),
});
export type CheckRequest = z.infer<typeof checkRequestSchema>;

export const collisionSchema = findingSchema.extend({
  /** Ports that are free on all of the manifest's nodes. */
  suggestions: z.array(z.int()),
});
export type Collision = z.infer<typeof collisionSchema>;

export const checkResultSchema = z.object({
  findings: z.array(collisionSchema),
  /** How many more there are, where too many were found to list them all. */
  omitted: z.int().optional(),
  /** Collisions that an annotation accepts, and on how many nodes. They are not among the findings. */
  accepted: z.array(z.object({ manifest: z.string(), ports: z.array(portSchema), nodes: z.int() })).optional(),
  /** The host-network manifests of which only the declared ports could be checked. */
  declaredOnly: z.array(z.string()).optional(),
  /** Target nodes without fresh data, and for each the reason. */
  unchecked: z.array(z.string()),
  uncheckedBecause: z.record(z.string(), z.string()),
  /** Present if a policy was applied. `usedLines` are those of the rules that the manifests would use. */
  policy: z.object({ usedLines: z.array(z.int()) }).optional(),
  /** Why the answer as a whole may be incomplete. */
  problem: z.string().optional(),
  /** The manifests that take a port on nodes, on how many, and how many findings each has, listed or not. */
  checked: z.array(z.object({ manifest: z.string(), ports: z.array(portSchema), nodes: z.int(), collisions: z.int() })),
});
export type CheckResult = z.infer<typeof checkResultSchema>;
