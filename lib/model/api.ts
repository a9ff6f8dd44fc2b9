import { z } from 'zod';
import { momentSchema } from './cluster';
import { findingSchema } from './finding';
import { inventoryRowSchema, portReportSchema } from './inventory';
import { matrixSchema } from './matrix';
import { nodeReportSchema } from './node-report';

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
  version: z.string(),
});
export type Session = z.infer<typeof sessionSchema>;

export const matrixResponseSchema = matrixSchema.extend(momentSchema.shape);
export type MatrixResponse = z.infer<typeof matrixResponseSchema>;

export const nodeResponseSchema = nodeReportSchema.extend(momentSchema.shape);
export type NodeResponse = z.infer<typeof nodeResponseSchema>;

export const portResponseSchema = portReportSchema.extend(momentSchema.shape);
export type PortResponse = z.infer<typeof portResponseSchema>;

export const findingsResponseSchema = momentSchema.extend({ findings: z.array(findingSchema) });
export type FindingsResponse = z.infer<typeof findingsResponseSchema>;

export const inventoryResponseSchema = momentSchema.extend({
  /** Nodes that may hold ports which are not listed. */
  unseen: z.array(z.string()),
  ports: z.array(inventoryRowSchema),
});
export type InventoryResponse = z.infer<typeof inventoryResponseSchema>;
