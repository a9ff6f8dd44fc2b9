import { z } from 'zod';
import { portNumberSchema, portRangeSchema, portSchema, timeSchema } from './primitives';

export const processSchema = z.object({
  pid: z.int(),
  /** As the source gives it: the kernel cuts it to 15 characters, lsof to 9. */
  name: z.string(),
  ppid: z.int().optional(),
  exe: z.string().optional(),
  uid: z.int().optional(),
  startedAt: timeSchema.optional(),
  cgroup: z.string().optional(),
});
export type Process = z.infer<typeof processSchema>;

export const socketSchema = portSchema.extend({
  /** In the form of `normalizeAddress`. */
  address: z.string(),
  inode: z.number().optional(),
  owners: z.array(processSchema).default([]),
  /** Set when the socket is known to have no process. Without it, no owners means that they could not be read. */
  kernel: z.boolean().optional(),
});
export type Socket = z.infer<typeof socketSchema>;

/** An outbound socket whose source port is one that a component needs. */
export const outboundSchema = socketSchema.extend({
  /** `established`, `time-wait`, … */
  state: z.string(),
  remote: z.string().optional(),
});

export const probeSchema = z.object({
  address: z.string(),
  port: portNumberSchema,
  path: z.string(),
  status: z.int().optional(),
  /** Why there is no complete reply: `refused`, `timeout`, `too-large`, `tls`, `not-http` or `reset`. */
  error: z.string().optional(),
  /** A reply that is a short text. */
  text: z.string().optional(),
  /** The sorted keys of a reply that is a JSON object, and those of its values that are booleans. */
  keys: z.array(z.string()).optional(),
  flags: z.record(z.string(), z.boolean()).optional(),
});
export type Probe = z.infer<typeof probeSchema>;

/** A part that could not be read: `tcp`, `udp`, `sctp`, `owners`, `processes`, `localhost`, `ephemeral-range`, … */
export const unreadSchema = z.object({ part: z.string(), reason: z.string() });
export type Unread = z.infer<typeof unreadSchema>;

/** Facts, never verdicts. Only `listeners` is required, so that agents and servers of any release work together. */
export const socketTableSpecSchema = z.object({
  agentVersion: z.string().optional(),
  listeners: z.array(socketSchema),
  /** Every process of a catalog component in the host's network namespace, with or without a socket. */
  instances: z.array(processSchema).optional(),
  outbound: z.array(outboundSchema).optional(),
  probes: z.array(probeSchema).optional(),
  ephemeralRange: portRangeSchema.optional(),
  reservedPorts: z.array(portRangeSchema).optional(),
  /** Every address of the node, loopback included. */
  addresses: z.array(z.string()).optional(),
  /** What the host's hosts file gives for `localhost`. */
  localhost: z.array(z.string()).optional(),
  unread: z.array(unreadSchema).optional(),
  /** How many entries the size cap cut. */
  omitted: z
    .object({ listeners: z.int().optional(), owners: z.int().optional(), instances: z.int().optional() })
    .optional(),
});
export type SocketTableSpec = z.infer<typeof socketTableSpecSchema>;

export const SPEC_FIELDS = socketTableSpecSchema.keyof().options;

/** A field's name in `unread`. */
export const partName = (field: string) =>
  field === 'instances' ? 'processes' : field.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
