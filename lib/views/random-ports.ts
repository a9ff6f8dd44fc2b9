import type { Binding } from '@/lib/model/binding';
import { DEFAULT_EPHEMERAL_RANGE, type Port } from '@/lib/model/port';

type Socket = Port & { binding: Binding };
type Tally = {
  nodes: number;
  lastNode: number;
  byPort: Map<number, { nodes: number; lastNode: number }>;
  scattered?: boolean;
};

export const protocolAndOwner = ({ protocol, binding }: Socket) => `${protocol} ${binding.owner ?? ''}`;

/** In a large fleet a few nodes pick the same number by chance, but never this many of them. */
const isShared = (nodes: number, of: number) => nodes > 1 && (nodes * 2 > of || (nodes >= 5 && nodes * 20 >= of));

/**
 * Tells the ports that the kernel picked from those that were configured inside the ephemeral range. One node cannot
 * show the difference, but many can: a configured port has the same number on them.
 */
export class RandomPorts {
  private readonly owners = new Map<string, Tally>();
  private node = 0;

  /** Add every node before asking about any. */
  addNode(sockets: Socket[]) {
    const count = (tally: { nodes: number; lastNode: number }) => {
      if (tally.lastNode !== this.node) tally.nodes++;
      tally.lastNode = this.node;
    };
    this.node++;
    for (const socket of sockets) {
      if (!socket.binding.ephemeral) continue;
      const key = protocolAndOwner(socket);
      if (!this.owners.has(key)) this.owners.set(key, { nodes: 0, lastNode: 0, byPort: new Map() });
      const owner = this.owners.get(key)!;
      if (!owner.byPort.has(socket.port)) owner.byPort.set(socket.port, { nodes: 0, lastNode: 0 });
      count(owner);
      count(owner.byPort.get(socket.port)!);
    }
  }

  isRandom(socket: Socket): boolean {
    if (!socket.binding.ephemeral) return false;
    const owner = this.owners.get(protocolAndOwner(socket))!;
    if (isShared(owner.byPort.get(socket.port)!.nodes, owner.nodes)) return false;
    if (socket.protocol !== 'tcp' || socket.port >= DEFAULT_EPHEMERAL_RANGE.from) return true;
    // Where the range was widened to 1024-65535, a server on 8080 lies in it too.
    return (owner.scattered ??= isScattered(owner));
  }
}

/** Most of its nodes have a number of their own. */
function isScattered({ nodes, byPort }: Tally): boolean {
  const own = [...byPort.values()].filter((port) => !isShared(port.nodes, nodes));
  return nodes >= 3 && own.reduce((sum, port) => sum + port.nodes, 0) * 2 > nodes;
}
