import { z } from 'zod';
import { EXPOSURES } from './address-exposure';
import { portRangeSchema, protocolSchema } from './primitives';

export const MAX_POLICY_RULES = 5000;
export const MAX_RULE_PORTS = 1000;

export const exposureSchema = z.enum(EXPOSURES);

/** `ephemeral` is each node's own range, and without a protocol covers all three. */
export const policyPortSchema = z.union([
  portRangeSchema.extend({ protocol: protocolSchema }),
  z.object({ ephemeral: z.literal(true), protocol: protocolSchema.optional() }),
]);
export type PolicyPort = z.infer<typeof policyPortSchema>;

export const policyRuleSchema = z.object({
  /** Where it starts in its file. */
  line: z.int(),
  owner: z.string().optional(),
  ports: z.array(policyPortSchema).max(MAX_RULE_PORTS),
  /** The widest that it allows. */
  exposure: exposureSchema,
  /** A label selector. */
  nodes: z.string().optional(),
  reason: z.string().optional(),
  /** A day, which is its last in UTC, or a time. */
  expires: z.union([z.iso.date(), z.iso.datetime({ offset: true })]).optional(),
});
export type PolicyRule = z.infer<typeof policyRuleSchema>;

/** A policy file once it is read. In this form it goes to a worker or to a server. */
export const policyFileSchema = z.object({
  /** Loopback listeners need a rule too. */
  strict: z.boolean(),
  rules: z.array(policyRuleSchema).max(MAX_POLICY_RULES),
});
export type PolicyFile = z.infer<typeof policyFileSchema>;

/** Ports of one owner that fare alike, and on how many nodes. */
const ownerPortsSchema = z.object({ owner: z.string().optional(), port: z.string(), nodeCount: z.int() });
export type OwnerPorts = z.infer<typeof ownerPortsSchema>;

export const ruleUsageSchema = policyRuleSchema.extend({
  expired: z.boolean(),
  /** The nodes that its selector matches, or whose labels are not known. */
  nodesCovered: z.int(),
  /** Those of them on which its owner has one of its ports open. */
  nodesUsing: z.int(),
});
export type RuleUsage = z.infer<typeof ruleUsageSchema>;

/** A policy laid against some nodes. */
export const policyReviewSchema = z.object({
  nodeCount: z.int(),
  /** Nodes without a whole and current socket listing, where a rule may be in use unseen. */
  unseenCount: z.int(),
  strict: z.boolean(),
  rules: z.array(ruleUsageSchema),
  /** The nodes' distinct ranges. */
  ephemeralRanges: z.array(portRangeSchema),
  /** Listeners beyond loopback that no rule allows. At most 100, the most widespread first. */
  notAllowed: z.array(ownerPortsSchema),
  /** What raises no finding only because its owner, its node's labels or whether it lasts is not known. Likewise. */
  unverified: z.array(ownerPortsSchema),
});
export type PolicyReview = z.infer<typeof policyReviewSchema>;

export const policyDraftSchema = z.object({
  /** The file, as YAML. */
  policy: z.string(),
  /** The nodes of which any sockets are known. */
  seenCount: z.int(),
  /** How many rules it lists as comments, for review. */
  leftOut: z.int(),
  /** The nodes whose sockets are not all known, so that it may lack their ports. */
  unseen: z.array(z.string()),
});
export type PolicyDraft = z.infer<typeof policyDraftSchema>;
