import { z } from 'zod';
import { forwardingSchema } from './forwarding';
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
  /** For `::`: true if it takes no IPv4 traffic, and so leaves the port free on IPv4 addresses. Absent if unknown. */
  v6Only: z.boolean().optional(),
  /**
   * A TCP listener's accept queue, only while it is full. An agent sets it once the queue has stayed full and let no
   * connection in, or at once if its owners are stopped. In pasted output it is a single look.
   */
  fullQueue: z
    .object({
      /** Connections that wait. The kernel lets in one more than `limit`. */
      length: z.int(),
      limit: z.int(),
      /** Every owner is stopped, by a signal or a debugger. */
      stopped: z.boolean().optional(),
    })
    .optional(),
  /**
   * Only where sockets share an address and port by SO_REUSEPORT: the owner's oldest ancestor that runs the same
   * executable, or the owner itself. One program's workers have the same, even if their master holds no socket.
   */
  masterPid: z.int().optional(),
});
export type Socket = z.infer<typeof socketSchema>;

/** An outbound socket whose source port is one that a component needs, or a connected UDP socket outside the ephemeral range. */
export const outboundSchema = socketSchema.extend({
  /** `established`, `time-wait`, … */
  state: z.string(),
  remote: z.string().optional(),
});

/** A network device that is up, and for which the kernel holds a UDP port. */
export const tunnelSchema = z.object({
  name: z.string(),
  /** `vxlan`, `geneve` or `wireguard`. */
  kind: z.string(),
  /** Absent if unknown: `ip` does not show WireGuard's. */
  port: portNumberSchema.optional(),
});
export type Tunnel = z.infer<typeof tunnelSchema>;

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
  /** TCP sockets that hold a port without listening or connecting. Absent where the kernel cannot tell (before 6.8). */
  bound: z.array(socketSchema).optional(),
  /**
   * In place of `bound`, and only while a component lacks a port: processes with a socket that is in no table of
   * /proc/net. Its port is unknown, and it may have none.
   */
  boundSuspects: z.array(processSchema).optional(),
  /** Absent if the rules were not read, and then nothing is known of them. */
  forwarding: forwardingSchema.optional(),
  tunnels: z.array(tunnelSchema).optional(),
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
