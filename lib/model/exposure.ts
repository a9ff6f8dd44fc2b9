import { z } from 'zod';
import { momentSchema } from './cluster';
import { formatCount, plural } from './count';
import { nodeListSchema } from './inventory';
import { portNumberSchema, portSchema, timeSchema } from './primitives';

/** A few nodes of a pool that differ from the rest: only they have the port, lack it, or have it on a wider address. */
const oddNodesSchema = nodeListSchema.extend({
  kind: z.enum(['open', 'closed', 'wider']),
  pool: z.string(),
  /** The nodes of the pool that they are counted among. */
  of: z.int(),
});
export type OddNodes = z.infer<typeof oddNodesSchema>;

/** Worst first. */
export const VERDICTS = ['new-port', 'wrong-owner', 'wider-address', 'expired', 'unverified', 'allowed'] as const;

/** The policy's worst verdict on any node, and the nodes that have it. */
const verdictSchema = nodeListSchema.extend({
  verdict: z.enum(VERDICTS),
  /** Of the rule that allows the port, or is nearest to it. */
  line: z.int().optional(),
  reason: z.string().optional(),
  /** The group of its `unexpected-listener` findings. */
  group: z.string().optional(),
});
export type ExposureVerdict = z.infer<typeof verdictSchema>;

export const isAgainstPolicy = (policy: Pick<ExposureVerdict, 'verdict'> | undefined) =>
  policy !== undefined && policy.verdict !== 'allowed' && policy.verdict !== 'unverified';

/** One owner's port that is open beyond loopback. Port 0 stands for all of its random ports. */
export const exposedPortSchema = portSchema.extend({
  lastPort: portNumberSchema.optional(),
  /** Null where it could not be read. */
  owner: z.string().nullable(),
  via: z.enum(['socket', 'host-port', 'nat-rule', 'node-port']),
  /** The first few workloads and systemd units in which the owner runs. */
  runsIn: z.array(z.string()),
  /** A wildcard as it is, and any other address as `link-local`, `private` or `public`. */
  addresses: z.array(z.string()),
  ...nodeListSchema.shape,
  pools: z.array(z.string()),
  odd: z.array(oddNodesSchema),
  danger: z.string().optional(),
  /** When history first has it open on any node. */
  firstSeen: timeSchema.optional(),
  /** It was open when the record began, so it may be older than `firstSeen`. */
  orEarlier: z.boolean().optional(),
  policy: verdictSchema.optional(),
});
export type ExposedPort = z.infer<typeof exposedPortSchema>;

export const exposureResponseSchema = momentSchema.extend({
  /** Dangerous ones first, then the odd ones out, then those against the policy. */
  ports: z.array(exposedPortSchema),
  /** Of all ports that pass the filters, whatever the `limit`. `standOut` is the number that come first. */
  counts: z.object({ total: z.int(), standOut: z.int(), dangerous: z.int(), odd: z.int(), againstPolicy: z.int() }),
  hasPolicy: z.boolean(),
  /** The nodes that pass the filters. */
  nodeCount: z.int(),
  /** Those of them that may have a port which is not listed. */
  unseen: nodeListSchema,
});
export type ExposureResponse = z.infer<typeof exposureResponseSchema>;

const ODD_WORDS = { open: 'Open', closed: 'Closed', wider: 'On a wider address' };

export const describeOdd = ({ kind, nodeCount, of, pool }: OddNodes) =>
  `${ODD_WORDS[kind]} on ${formatCount(nodeCount)} of ${plural(of, 'node')} in ${pool}`;
