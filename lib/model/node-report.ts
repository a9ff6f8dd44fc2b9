import { z } from 'zod';
import { findingSchema } from './finding';
import { cellSchema, cellStateSchema, probeVerdictSchema } from './matrix';
import { nodeViewSchema } from './node-view';
import { servicePortSchema } from './objects';
import { portNumberSchema, portSchema } from './primitives';
import { probeSchema } from './socket-table';

export const judgedProbeSchema = probeSchema.extend({
  verdict: probeVerdictSchema,
  component: z.string().optional(),
  /** The reply and why it earns the verdict, in a line. */
  detail: z.string(),
});
export type JudgedProbe = z.infer<typeof judgedProbeSchema>;

export const nodeReportSchema = nodeViewSchema.extend({
  pool: z.string(),
  /** The state of every port, by number. */
  cells: z.array(cellSchema),
  probes: z.array(judgedProbeSchema),
  findings: z.array(findingSchema),
  /** Services' ports that apply to this node. */
  servicePorts: z.array(servicePortSchema.extend({ service: z.string() })),
  /** The forwarding rules that were read. `pod` is the one whose hostPort a rule serves, as namespace/name. */
  forwards: z
    .array(
      portSchema.extend({
        address: z.string().optional(),
        /** The end of a range that starts at `port`. */
        lastPort: portNumberSchema.optional(),
        rule: z.string(),
        to: z.string(),
        pod: z.string().optional(),
      }),
    )
    .optional(),
  /** Where it differs from a typical healthy node of its pool. `here` or `there` is null where the port is unused. */
  peer: z
    .object({
      name: z.string(),
      differences: z.array(
        portSchema.extend({
          here: z.array(z.string()).nullable(),
          there: z.array(z.string()).nullable(),
          /** The port's state here, if that is a fault. */
          fault: cellStateSchema.optional(),
          /** The side on which it is bound only to loopback, if it is not on both. */
          loopback: z.enum(['here', 'there']).optional(),
        }),
      ),
    })
    .optional(),
});
export type NodeReport = z.infer<typeof nodeReportSchema>;
