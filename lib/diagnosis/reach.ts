import type { ComponentPort } from '@/lib/catalog/component';
import { addressesOverlap, isIPv6, isLoopback, isWildcard } from '@/lib/model/address';
import type { NodeView } from '@/lib/model/node-view';

/** Where something binds: an address, or a kind of address where the exact one differs by node or is not known. */
export type Reach = string;

export const EVERY_ADDRESS = '::';
const LINK_LOCAL = 'link-local';
const NODE_ADDRESS = 'node-address';

/** NodeLocal DNS and the EKS agent take their IPv6 addresses from fd00::/16. */
export const isLinkLocal = (address: string) => /^(169\.254\.|fe80:|fd00:)/.test(address);

export function defaultReach(port: ComponentPort | undefined): Reach {
  if (port?.scope === 'loopback') return '127.0.0.1';
  return port?.scope === 'link-local' ? LINK_LOCAL : EVERY_ADDRESS;
}

/** What a peer's bind says about where the same program would bind on another node. */
export function portableReach(address: string): Reach {
  if (isWildcard(address)) return EVERY_ADDRESS;
  if (isLoopback(address)) return address;
  return isLinkLocal(address) ? LINK_LOCAL : NODE_ADDRESS;
}

/** Whether a socket bound to `address` is in the way of a bind to `reach`. */
export function blocks(address: string, reach: Reach): boolean {
  if (reach === LINK_LOCAL || reach === NODE_ADDRESS) return isWildcard(address) || portableReach(address) === reach;
  // Go opens a dual-stack socket when asked for 0.0.0.0, and still reports 0.0.0.0 in its error.
  return addressesOverlap(address, reach === '0.0.0.0' ? EVERY_ADDRESS : reach);
}

export const isLoopback4 = (address: string) => isLoopback(address) && !isIPv6(address);

/** Whether localhost is known to resolve to no address that the node has. */
export function cannotBindLocalhost({ localhost, addresses }: NodeView): boolean {
  if (!localhost?.length || !addresses?.length) return false;
  // The kernel accepts all of 127.0.0.0/8 once the loopback interface has one such address.
  const isBindable = (address: string) =>
    addresses.includes(address) || isWildcard(address) || (isLoopback4(address) && addresses.some(isLoopback4));
  return !localhost.some(isBindable);
}
