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
