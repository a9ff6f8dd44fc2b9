import { blocks, EVERY_ADDRESS } from '@/lib/diagnosis/reach';
import { isLoopback } from '@/lib/model/address';
import type { Evidence } from '@/lib/model/finding';
import { samePort, type Port } from '@/lib/model/port';
import type { Claim } from '@/lib/model/preflight';

/** What is in a claim's way. Its `name` is the same on every node, and its `detail` names pids and pods. */
export type Rival = Port & {
  via: Claim['via'] | 'socket';
  address?: string;
  name: string;
  detail: string;
  type: Evidence['type'];
  pid?: number;
};

export type Clash = { claim: Claim; rival: Rival; kind: 'port-conflict' | 'shadowed-port' };

type Use = Pick<Rival, 'protocol' | 'port' | 'via' | 'address'>;

export const isServiceUse = ({ via }: Pick<Use, 'via'>) =>
  via === 'node-port' || via === 'health-check' || via === 'external-ip';
const isForwarded = ({ via }: Use) => via === 'host-port' || via === 'node-port' || via === 'external-ip';
const isScheduled = ({ via }: Use) => via === 'host-port' || via === 'container-port';

/** How two uses of one node collide: one is refused its port, or one silently takes the other's traffic. */
export function clashOnNode(a: Use, b: Use): Clash['kind'] | undefined {
  if (!samePort(a, b) || !blocks(b.address ?? EVERY_ADDRESS, a.address ?? EVERY_ADDRESS)) return undefined;
  if ((!isForwarded(a) && !isForwarded(b)) || (isScheduled(a) && isScheduled(b))) return 'port-conflict';
  // Only iptables mode sends loopback traffic to a NodePort.
  const apart = [a, b].some(({ via }) => via === 'node-port') && [a, b].some(({ address = '' }) => isLoopback(address));
  return apart ? undefined : 'shadowed-port';
}

/** How two Services collide. The API server allocates a node port by its number alone, whatever the protocol. */
export function clashOfServices(a: Use, b: Use): Clash['kind'] | undefined {
  const external = [a, b].filter(({ via }) => via === 'external-ip').length;
  const clashes = external === 0 ? a.port === b.port : external === 2 && samePort(a, b) && a.address === b.address;
  return clashes ? 'port-conflict' : undefined;
}
