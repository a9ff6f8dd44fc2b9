import { isLoopback4, isWildcard } from '@/lib/model/address';
import type { NodeView } from '@/lib/model/node-view';

/** Whether localhost is known to resolve to no address that the node has. */
export function cannotBindLocalhost({ localhost, addresses }: NodeView): boolean {
  if (!localhost?.length || !addresses?.length) return false;
  // The kernel accepts all of 127.0.0.0/8 once the loopback interface has one such address.
  const isBindable = (address: string) =>
    addresses.includes(address) || isWildcard(address) || (isLoopback4(address) && addresses.some(isLoopback4));
  return !localhost.some(isBindable);
}
