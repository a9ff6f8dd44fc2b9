import { z } from 'zod';
import { portNumberSchema, portSchema } from './primitives';

/** Plain `iptables` is for pasted output that does not tell which of its two back ends printed it. */
export const backendSchema = z.enum(['iptables-legacy', 'iptables-nft', 'iptables', 'nftables']);
export type Backend = z.infer<typeof backendSchema>;

/** A DNAT or REDIRECT rule that packets can reach. A rule with a list of ports is one entry for each port or range. */
export const forwardingRuleSchema = portSchema.extend({
  /** The end of a range that starts at `port`. */
  lastPort: portNumberSchema.optional(),
  /** Absent if it takes both, as a redirect in an nftables `inet` table does. */
  family: z.enum(['ipv4', 'ipv6']).optional(),
  /** The destination that it matches: an address, not always the node's, or a CIDR block. Absent: any of the node's. */
  address: z.string().optional(),
  /** It takes only what arrives on this interface. A final `+` or `*` is a wildcard. */
  interface: z.string().optional(),
  /** Other matches that leave it only some of the port's traffic, such as `-s 10.0.0.0/8`, for a person to read. */
  conditions: z.array(z.string()).optional(),
  /** `prerouting` takes traffic from other hosts and pods, `output` the node's own. Absent if a paste does not tell. */
  hooks: z.array(z.enum(['prerouting', 'output'])).optional(),
  /** It also takes the node's own connections to a loopback address. */
  loopback: z.boolean().optional(),

  /** Absent for a redirect, which goes to the node itself. */
  toAddress: z.string().optional(),
  /** Absent if the port stays as it is. */
  toPort: portNumberSchema.optional(),

  /**
   * Told by its chain or table: `portmap` (the CNI plugin), `runtime` (hostPorts that CRI-O or kubenet made), `docker`,
   * `firewalld` or `other`. Read any further value as `other`.
   */
  madeBy: z.string(),
  /** For portmap: the pod's sandbox container, which the pod's status does not list. */
  containerId: z.string().optional(),

  backend: backendSchema,
  /** `nat`, or for nftables the family and name: `ip cni_hostport`. */
  table: z.string(),
  chain: z.string(),
  /** Of two rules of one back end, table and family that match a packet, the one with the lower number takes it. */
  order: z.int(),
  /** iptables: the arguments after `-A CHAIN`, with which `-D CHAIN` deletes exactly this rule. */
  args: z.array(z.string()).optional(),
  /** nftables: the number by which the rule is deleted. */
  handle: z.int().optional(),
});
export type ForwardingRule = z.infer<typeof forwardingRuleSchema>;

/** The rules of kube-proxy and other Service proxies are never here. */
export const forwardingSchema = z.object({
  rules: z.array(forwardingRuleSchema),
  /** Some rules could not be read or understood, so a forward that is not listed may still exist. */
  partial: z.boolean().optional(),
});
export type Forwarding = z.infer<typeof forwardingSchema>;
