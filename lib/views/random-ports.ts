import type { Binding } from '@/lib/model/binding';
import { once } from '@/lib/model/once';
import { DEFAULT_EPHEMERAL_RANGE, type Port } from '@/lib/model/port';

type Socket = Port & { binding: Binding };
/** How many nodes have a port of one owner and protocol in the ephemeral range, and how many have each number. */
type Tally = { nodes: number; byPort: Map<number, number>; lastNode: number; lastPort: number; scattered?: boolean };

/** lsof cuts a name to this length, and the kernel and netstat to longer ones. */
export const SHORTEST_CUT = 9;

/** The same whichever tool named the owner. */
export const protocolAndOwner = ({ protocol, binding }: Socket) =>
  `${protocol} ${binding.owner?.slice(0, SHORTEST_CUT) ?? ''}`;

const newTally = (): Tally => ({ nodes: 0, byPort: new Map(), lastNode: 0, lastPort: 0 });

/** In a large fleet a few nodes pick the same number by chance, but never this many of them. */
const isShared = (nodes: number, of: number) => nodes > 1 && (nodes * 2 > of || (nodes >= 5 && nodes * 20 >= of));

/** Most of its nodes have a number of their own. */
function isScattered({ nodes, byPort }: Tally): boolean {
  const own = [...byPort.values()].filter((count) => !isShared(count, nodes));
  return nodes >= 3 && own.reduce((sum, count) => sum + count, 0) * 2 > nodes;
}

/**
 * Tells the ports that the kernel picked from those that were configured inside the ephemeral range. One node cannot
 * show the difference, but many can: a configured port has the same number on them.
 */
export class RandomPorts {
  private readonly talliesOf = once((_owner?: string) => ({ tcp: newTally(), udp: newTally(), sctp: newTally() }));
  private node = 0;

  /** Add every node before asking about any. A port's sockets must follow each other. */
  addNode(sockets: Socket[]) {
    this.node++;
    for (const { protocol, port, binding } of sockets) {
      if (!binding.ephemeral) continue;
      const tally = this.talliesOf(binding.owner)[protocol];
      if (tally.lastNode !== this.node) tally.nodes++;
      else if (tally.lastPort === port) continue;
      tally.byPort.set(port, (tally.byPort.get(port) ?? 0) + 1);
      tally.lastNode = this.node;
      tally.lastPort = port;
    }
  }

  isRandom({ protocol, port, binding }: Socket): boolean {
    if (!binding.ephemeral) return false;
    const tally = this.talliesOf(binding.owner)[protocol];
    if (isShared(tally.byPort.get(port)!, tally.nodes)) return false;
    if (protocol !== 'tcp' || port >= DEFAULT_EPHEMERAL_RANGE.from) return true;
    // Where the range was widened to 1024-65535, a server on 8080 lies in it too.
    return (tally.scattered ??= isScattered(tally));
  }
}
