import { z } from 'zod';
import { isIPv6, isLoopback, isWildcard } from './address';
import type { Port } from './port';
import { portNumberSchema } from './primitives';

/** Where a forwarded port is known from. A capture may lack any of these, and then says nothing about such ports. */
export const forwardSourceSchema = z.enum(['pods', 'rules', 'services']);
export type ForwardSource = z.infer<typeof forwardSourceSchema>;

/** One way in which a port is open on a node, without what differs between alike nodes or across a restart. */
export const bindingSchema = z.object({
  /** Absent where it could not be read. */
  owner: z.string().optional(),
  /** A wildcard or a loopback address as it is, and any other as `link-local`, `private` or `public`. */
  address: z.string(),
  /** Set for a forward, which has no socket. */
  knownFrom: z.array(forwardSourceSchema).optional(),
  /** The end of a forwarded range. */
  lastPort: portNumberSchema.optional(),
  /** The kernel may have picked the number: it lies in the node's ephemeral range, and nothing declares it. */
  ephemeral: z.boolean().optional(),
  /** The socket only keeps the port of a forward from other programs. */
  placeholder: z.boolean().optional(),
  /** Pid 1 has the socket too, as it does before it starts a socket-activated service. */
  withInit: z.boolean().optional(),
});
export type Binding = z.infer<typeof bindingSchema>;

export const isBeyondLoopback = ({ address }: Pick<Binding, 'address'>) => !isLoopback(address);

export function describeAddress(address: string): string {
  if (!isWildcard(address) && !isLoopback(address)) return `${address} address`;
  return isIPv6(address) ? `[${address}]` : address;
}

/** Stands for all of an owner's random ports. No socket listens on it. */
export const RANDOM_PORT = 0;

/** `tcp/10250`, `udp/7000-7100` or `tcp/random`. */
export const describePorts = ({ protocol, port, lastPort }: Port & { lastPort?: number }) =>
  `${protocol}/${port === RANDOM_PORT ? 'random' : port}${lastPort ? `-${lastPort}` : ''}`;

/** What Exposure lists, and history dates: a port, or RANDOM_PORT, with its owner. */
export const exposureKey = ({ protocol, port }: Port, owner: string | undefined) =>
  `${protocol}/${port} ${owner ?? ''}`;
