import type { ComponentPort } from '@/lib/catalog/component';
import { addressesOverlap, isLoopback, isWildcard } from '@/lib/model/address';

/** An address, or `link-local` or `node-address` where the exact one differs by node or is not known. */
export type BindAddress = string;

export const EVERY_ADDRESS = '::';
const LINK_LOCAL = 'link-local';
export const NODE_ADDRESS = 'node-address';

/** NodeLocal DNS and the EKS agent take their IPv6 addresses from fd00::/16. */
export const isLinkLocal = (address: string) => /^(169\.254\.|fe80:|fd00:)/.test(address);

export function defaultAddress(port: ComponentPort | undefined): BindAddress {
  if (port?.scope === 'loopback') return '127.0.0.1';
  return port?.scope === 'link-local' ? LINK_LOCAL : EVERY_ADDRESS;
}

/** Where a program that binds `address` on one node would bind on another. */
export function onAnyNode(address: string): BindAddress {
  if (isWildcard(address)) return EVERY_ADDRESS;
  if (isLoopback(address) || address === LINK_LOCAL) return address;
  return isLinkLocal(address) ? LINK_LOCAL : NODE_ADDRESS;
}

/** Whether a socket bound to `held` is in the way of a bind to `wanted`. */
export function blocks(held: BindAddress, wanted: BindAddress): boolean {
  if (wanted === LINK_LOCAL || wanted === NODE_ADDRESS) return isWildcard(held) || onAnyNode(held) === wanted;
  // Go opens a dual-stack socket when asked for 0.0.0.0, and still reports 0.0.0.0 in its error.
  return addressesOverlap(held, wanted === '0.0.0.0' ? EVERY_ADDRESS : wanted);
}
