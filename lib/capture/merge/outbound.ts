import type { Connection, PortHint } from '@/lib/capture/capture';
import type { Catalog } from '@/lib/catalog/catalog';
import { formatEndpoint } from '@/lib/model/address';
import { DEFAULT_EPHEMERAL_RANGE, inRange, portKey, samePort, type PortRange } from '@/lib/model/port';
import type { Socket, SocketTableSpec } from '@/lib/model/socket-table';

type Outbound = NonNullable<SocketTableSpec['outbound']>[number];

const MAX_FOR_A_PORT = 10;

/** Whether a connection is probably inbound, where the input does not show its listener. */
function looksAccepted(connection: Connection, catalog: Catalog, range = DEFAULT_EPHEMERAL_RANGE): boolean {
  const serves = (name: string) => {
    const component = catalog.identify({ name });
    const parts = [component, ...(component?.embeds ?? []).map((part) => catalog.named(part))];
    return parts.some((part) => part?.ports.some((port) => samePort(port, connection)));
  };
  const peer = connection.remote?.port;
  if (peer !== undefined && (peer < 1024 || catalog.onPort({ ...connection, port: peer }).length)) return false;
  if (connection.owners.some(({ name }) => serves(name))) return true;
  return (peer ?? 0) >= DEFAULT_EPHEMERAL_RANGE.from && !inRange(connection.port, range);
}

/** The connections that took, as their source, a port that something needs, and connected UDP sockets on fixed ports. */
export function outboundHolders(
  connections: Connection[],
  {
    listeners,
    wanted,
    catalog,
    range,
  }: { listeners: Socket[]; wanted: PortHint[]; catalog: Catalog; range?: PortRange },
): Outbound[] {
  const listening = new Set(listeners.map(portKey));
  const needed = new Set(wanted.map(({ protocol = 'tcp', port }) => portKey({ protocol, port })));
  const counts = new Map<string, number>();
  const holders = new Map<string, Outbound>();
  for (const connection of connections) {
    const port = portKey(connection);
    const matters =
      needed.has(port) || catalog.onPort(connection).length
        ? !looksAccepted(connection, catalog, range)
        : connection.protocol === 'udp' && !inRange(connection.port, range ?? DEFAULT_EPHEMERAL_RANGE);
    if (listening.has(port) || !matters) continue;
    const { remote: peer, ...socket } = connection;
    const remote = peer?.port === undefined ? peer?.address : formatEndpoint(peer.address, peer.port);
    const key = `${port} ${remote}`;
    const count = (counts.get(port) ?? 0) + (holders.has(key) ? 0 : 1);
    counts.set(port, count);
    if (count <= MAX_FOR_A_PORT && !holders.get(key)?.owners.length) holders.set(key, { ...socket, remote });
  }
  return [...holders.values()];
}
