import { z } from 'zod';
import { momentSchema } from './cluster';
import { findingSchema } from './finding';
import { groupSchema } from './group';
import { inventoryRowSchema, portReportSchema, portSummarySchema } from './inventory';
import { leadSchema } from './lead';
import { matrixSchema, matrixSummarySchema } from './matrix';
import { nodeReportSchema } from './node-report';
import { sightSchema } from './node-view';
import { roleSchema } from './role';

export const apiErrorSchema = z.object({
  error: z.object({
    /** `bad-request`, `unauthenticated`, `forbidden`, `not-found`, `expired`, `too-large`, `rate-limited`, `unavailable` or `internal`. */
    code: z.string(),
    message: z.string(),
  }),
});
export type ApiErrorBody = z.infer<typeof apiErrorSchema>;

export const sessionSchema = z.object({
  auth: z.enum(['none', 'token', 'proxy', 'oidc']),
  user: z.string().optional(),
  /** The user's best role in any cluster. */
  role: roleSchema,
  /** By the name of each cluster that they may see. */
  roles: z.record(z.string(), roleSchema),
  version: z.string(),
});
export type Session = z.infer<typeof sessionSchema>;

export const matrixResponseSchema = matrixSchema.extend(momentSchema.shape);
export type MatrixResponse = z.infer<typeof matrixResponseSchema>;

export const matrixSummaryResponseSchema = matrixSummarySchema.extend(momentSchema.shape);
export type MatrixSummaryResponse = z.infer<typeof matrixSummaryResponseSchema>;

export const nodeListResponseSchema = momentSchema.extend({
  /** `seen`: the node's sockets are known and current, on the ports that were asked about. */
  nodes: z.array(z.object({ name: z.string(), pool: z.string(), sight: sightSchema, seen: z.boolean() })),
});
export type NodeListResponse = z.infer<typeof nodeListResponseSchema>;

export const nodeResponseSchema = nodeReportSchema.extend(momentSchema.shape);
export type NodeResponse = z.infer<typeof nodeResponseSchema>;

export const portResponseSchema = portReportSchema.extend(momentSchema.shape);

export const portSummaryResponseSchema = portSummarySchema.extend(momentSchema.shape);
export type PortSummaryResponse = z.infer<typeof portSummaryResponseSchema>;

export const groupsResponseSchema = momentSchema.extend({ groups: z.array(groupSchema) });
export type GroupsResponse = z.infer<typeof groupsResponseSchema>;

export const groupResponseSchema = groupSchema.extend({ ...momentSchema.shape, common: z.array(leadSchema) });
export type GroupResponse = z.infer<typeof groupResponseSchema>;

/** `total` counts the items of all pages. `next` is the cursor of the next page, while there is one. */
export const pageSchema = z.object({ total: z.int(), next: z.string().optional() });

export const findingsResponseSchema = momentSchema.extend({ ...pageSchema.shape, findings: z.array(findingSchema) });
export type FindingsResponse = z.infer<typeof findingsResponseSchema>;

export const inventoryResponseSchema = momentSchema.extend({
  /** Nodes that may hold ports which are not listed. */
  unseen: z.array(z.string()),
  ports: z.array(inventoryRowSchema),
});
export type InventoryResponse = z.infer<typeof inventoryResponseSchema>;
