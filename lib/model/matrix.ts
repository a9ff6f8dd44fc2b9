import { z } from 'zod';
import { bindingSchema, forwardSourceSchema } from './binding';
import { findingGroupSchema, severitySchema } from './finding';
import { groupInStateSchema } from './group';
import { sightSchema } from './node-view';
import { portNumberSchema, portSchema, protocolSchema, timeSchema } from './primitives';

/** Worst first. `declared` is a port that a host-network pod lists and nothing is seen to bind. */
export const CELL_STATES = [
  'duplicate',
  'conflict',
  'missing',
  'bind-failed',
  'probe-failing',
  'shadowed',
  'stale-rule',
  'no-rule',
  'stalled',
  'unexpected',
  'no-data',
  'declared',
  'forwarded',
  'owned',
] as const;
export const cellStateSchema = z.enum(CELL_STATES);
export type CellState = z.infer<typeof cellStateSchema>;

export const isFaultState = (state: CellState) => CELL_STATES.indexOf(state) < CELL_STATES.indexOf('no-data');

export const probeVerdictSchema = z.enum(['wrong-responder', 'failing', 'draining', 'healthy']);
export type ProbeVerdict = z.infer<typeof probeVerdictSchema>;

export const cellSchema = portSchema.extend({
  state: cellStateSchema,
  /** Names of who holds, forwards or declares it; the device or `kernel` for a kernel socket; none where unknown. */
  owners: z.array(z.string()),
  /** Every socket on it is bound to loopback. */
  loopback: z.boolean().optional(),
  /** Its forward was read from the node's rules. Without this, a forward is only declared. */
  read: z.boolean().optional(),
  probe: probeVerdictSchema.optional(),
  /** The finding behind the state is pending or silenced. */
  muted: z.boolean().optional(),
  /** Of a state that is usually a warning: its finding is critical. */
  critical: z.boolean().optional(),
});
export type Cell = z.infer<typeof cellSchema>;

/** The workloads or systemd units in which a port's holders run, the workloads that declare it, and how it is open. */
const portUsersSchema = z.object({
  runsIn: z.string().optional(),
  declaredBy: z.array(z.string()).optional(),
  bindings: z.array(bindingSchema).optional(),
});
export type PortUsers = z.infer<typeof portUsersSchema>;

/** What the matrix needs of one node, before findings are laid over it. */
export const nodeRowSchema = z.object({
  name: z.string(),
  pool: z.string(),
  sight: sightSchema,
  heardAt: timeSchema.optional(),
  /** A port without a cell may still be in use: the listing is filtered, cut or absent. */
  partial: z.boolean(),
  notReady: z.boolean().optional(),
  /** Its own, without loopback: where a Service's external IP takes a port. Absent if it has very many, or if an earlier release stored the row. */
  addresses: z.array(z.string()).optional(),
  /** Rules that forward a range of ports, of which only the first has a cell. */
  ranges: z.array(cellSchema.extend({ lastPort: portNumberSchema })).optional(),
  /** Equal for rows with equal `cells`. */
  pattern: z.string(),
  cells: z.array(cellSchema),
  /** High ports that nothing declares. They differ by node, so they stay out of the pattern. */
  randomCells: z.array(cellSchema),
  /** What the Port, Exposure and Compare screens need besides, in the order of the cells. Rows that release 0.1 stored lack it. */
  users: z
    .object({
      /** Equal for rows with equal `cells` and equal users of them. */
      pattern: z.string(),
      cells: z.array(portUsersSchema),
      randomCells: z.array(portUsersSchema),
      /** The protocols whose sockets are not all known. */
      unlisted: z.array(protocolSchema),
      /** The sources of forwards that were read. A row without this has no `bindings`. */
      sources: z.array(forwardSourceSchema).optional(),
    })
    .optional(),
});
export type NodeRow = z.infer<typeof nodeRowSchema>;

/** Besides a cell state: `faulty` has a fault, `healthy` is fully seen, is not NotReady and has none on any port, `stale` has a silent agent. */
const stateFilterSchema = z.enum(['faulty', 'healthy', 'stale', ...CELL_STATES]);

export const nodeFilterSchema = z.object({
  /** Parts of node names, separated by commas. `=name` is a whole name. */
  node: z.string().max(2000).optional(),
  /** A Kubernetes label selector. */
  selector: z.string().max(2000).optional(),
  /** The whole of a version, image, revision, provider id or boot id. */
  fact: z.string().max(2000).optional(),
  /** See `parsePortFilter`. */
  port: z.string().max(2000).optional(),
  /** Part of a process, component, pod or unit name. */
  owner: z.string().max(2000).optional(),
  state: stateFilterSchema.optional(),
});
export type NodeFilter = z.infer<typeof nodeFilterSchema>;

export const columnSchema = portSchema.extend({
  /** The component that the port belongs to, else its commonest owner. */
  label: z.string().optional(),
  /** The Service that takes this port on every node. A row without a cell here is `forwarded`. */
  service: z.string().optional(),
  /** The worst fault in the column. */
  severity: severitySchema.optional(),
});
export type Column = z.infer<typeof columnSchema>;

/** Nodes that look alike, folded into one row. */
export const matrixRowSchema = z.object({
  /** Stable while the row's cells and faults are, so that a URL can say which rows are unfolded. */
  key: z.string(),
  nodes: z.array(z.string()),
  pools: z.array(z.string()),
  sight: sightSchema,
  /** Of a stale or unconfirmed row: the oldest among its nodes. */
  heardAt: timeSchema.optional(),
  partial: z.boolean(),
  /** The protocols whose sockets are not all known, if there are any. `partial` speaks only of TCP and UDP. */
  unlisted: z.array(protocolSchema).optional(),
  notReady: z.boolean().optional(),
  /** The worst open fault, and the titles of all. */
  severity: severitySchema.optional(),
  faults: z.array(z.string()),
  /** Its nodes have no open fault, but one that is silenced, or else one that is pending. */
  muted: z.enum(['silenced', 'pending']).optional(),
  cells: z.array(cellSchema),
  /** For each of `nodes`, how many random high ports it holds. */
  randomPorts: z.array(z.int()),
});
export type MatrixRow = z.infer<typeof matrixRowSchema>;

export const matrixSchema = z.object({
  /** Worst fault first, then most faults, then by number, then NodePorts. */
  columns: z.array(columnSchema),
  /** Faulty first, then unseen, then healthy. */
  rows: z.array(matrixRowSchema),
  /** Open first and worst first, then pending and silenced. */
  groups: z.array(findingGroupSchema),
  /** Before and after the filter. */
  totalNodes: z.int(),
  shownNodes: z.int(),
  /** Open faults that the filter hides. */
  hiddenFindings: z.int(),
});
export type Matrix = z.infer<typeof matrixSchema>;

/** `nodes` and `randomPorts` may hold only the first few of `nodeCount`. */
export const summaryRowSchema = matrixRowSchema.extend({
  nodeCount: z.int(),
  /** The fewest and the most random ports on any of its nodes. */
  randomRange: z.tuple([z.int(), z.int()]),
});
export type SummaryRow = z.infer<typeof summaryRowSchema>;

export const matrixSummarySchema = matrixSchema.extend({
  rows: z.array(summaryRowSchema),
  groups: z.array(groupInStateSchema),
});
export type MatrixSummary = z.infer<typeof matrixSummarySchema>;
