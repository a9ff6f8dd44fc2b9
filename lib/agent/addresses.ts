import { networkInterfaces } from 'node:os';
import { isIPv6, isLoopback, isWildcard, normalizeAddress } from '@/lib/model/address';
import { readLocalRoutes } from './proc/net-fib-trie';
import { readIPv6Addresses } from './proc/net-if-inet6';

/** Every pod's veth has one, so they come and go with pods. */
const isLinkLocalIPv6 = (address: string) => address.startsWith('fe80:');

/**
 * The addresses of interfaces that are up. Of those on one that is down, only the ones that something listens on:
 * NodeLocal DNS keeps its address on such an interface, but IPVS keeps every Service's there.
 */
export function readAddresses(root: string, listeners: { address: string }[]): string[] {
  const interfaces = Object.entries(networkInterfaces()).filter(([name]) => name !== 'kube-ipvs0');
  const addresses = new Set(
    interfaces.flatMap(([, list = []]) => list.map(({ address }) => normalizeAddress(address))),
  );

  const others = listeners
    .map(({ address }) => address)
    .filter((address) => !addresses.has(address) && !isWildcard(address) && !isLoopback(address));
  const confirm = (local: Iterable<string>) => {
    for (const address of local) if (others.includes(address)) addresses.add(address);
  };
  if (others.some(isIPv6)) confirm(readIPv6Addresses(root));
  if (!others.every(isIPv6)) confirm(readLocalRoutes(root));
  return [...addresses].filter((address) => !isLinkLocalIPv6(address)).sort();
}
