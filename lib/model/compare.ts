import { z } from 'zod';
import { describeAddress } from './binding';
import { momentSchema } from './cluster';
import { nodeListSchema } from './inventory';
import { portNumberSchema, portSchema } from './primitives';

export const CHANGE_KINDS = ['opened', 'owner', 'address', 'closed'] as const;

/** How a port is open on one side. */
const heldSchema = z.object({
  /** Empty where none could be read. */
  owners: z.array(z.string()),
  /** The workload, where the owner's name is the same on both sides and only this tells them apart. */
  runsIn: z.string().optional(),
  /** A wildcard or a loopback address as it is, and any other as `link-local`, `private` or `public`. */
  addresses: z.array(z.string()),
  /** No socket holds it: it is a hostPort, a NodePort or a NAT rule. */
  forwarded: z.boolean().optional(),
});
export type HeldAs = z.infer<typeof heldSchema>;

const differenceSchema = portSchema.extend({
  change: z.enum(CHANGE_KINDS),
  lastPort: portNumberSchema.optional(),
  before: heldSchema.optional(),
  after: heldSchema.optional(),
  /** Why the port should not be open beyond loopback, as it is afterwards. */
  danger: z.string().optional(),
  /** `nodes` are the few that had the port before. Otherwise they are nodes of the after side. */
  onBeforeSide: z.boolean().optional(),
});
export type Difference = z.infer<typeof differenceSchema>;

const changeSchema = differenceSchema.extend(nodeListSchema.shape);
export type PortChange = z.infer<typeof changeSchema>;

const sideSchema = momentSchema.extend({
  cluster: z.string(),
  node: z.string().optional(),
  pool: z.string().optional(),
  nodeCount: z.int(),
  /** Every pool of that cluster. */
  pools: z.array(z.string()),
});
export type ComparedSide = z.infer<typeof sideSchema>;

export const comparisonSchema = z.object({
  before: sideSchema,
  after: sideSchema,
  /** Dangerous ones first, then by kind and port. */
  changes: z.array(changeSchema),
  /** Owners that have random ports beyond loopback on one side only. Their `port` is 0, and they are not changes. */
  randomPorts: z.array(changeSchema),
  /** Nodes on both sides, each compared with itself. */
  paired: z.int(),
  /** Nodes on the after side only, which are compared with their pool on the before side. */
  joined: nodeListSchema,
  left: nodeListSchema,
  /** Nodes that may have a change which is not listed. */
  unseen: z.array(nodeListSchema.extend({ reason: z.string(), onBeforeSide: z.boolean().optional() })),
  /** What was not compared on any node. */
  notes: z.array(z.string()),
});
export type Comparison = z.infer<typeof comparisonSchema>;

/** Whether the absence of a change shows that nothing changed. */
export const sawEverything = ({ before, after, unseen }: Comparison) =>
  unseen.length === 0 && [before, after].every(({ nodeCount, unwatchedSince }) => nodeCount > 0 && !unwatchedSince);

export const describeOwners = ({ owners, runsIn }: HeldAs) =>
  (owners.join(', ') || 'an unknown owner') + (runsIn ? ` in ${runsIn}` : '');

export const describeAddresses = ({ addresses, forwarded }: HeldAs) =>
  `${forwarded ? 'forwarded on' : 'on'} ${addresses.map(describeAddress).join(', ')}`;
