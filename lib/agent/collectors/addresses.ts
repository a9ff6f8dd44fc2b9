import { networkInterfaces } from 'node:os';
import { readLinesIfPresent } from '@/lib/agent/read';
import { parseLocalRoutes } from '@/lib/linux/proc/net-fib-trie';
import { parseIPv6Addresses } from '@/lib/linux/proc/net-if-inet6';
import { isIPv6, isLoopback, isWildcard, normalizeAddress } from '@/lib/model/address';
import type { Collector } from './collector';

/** Every pod's veth has one, so they come and go with pods. */
const isLinkLocalIPv6 = (address: string) => address.startsWith('fe80:');

/**
 * The addresses of interfaces that are up. Of those on one that is down, only the ones that something listens on:
 * NodeLocal DNS keeps its address on such an interface, but IPVS keeps every Service's there.
 */
export const addresses: Collector<'addresses'> =
  (host) =>
  ({ spec }) => {
    const interfaces = Object.entries(networkInterfaces()).filter(([name]) => name !== 'kube-ipvs0');
    const found = new Set(interfaces.flatMap(([, list = []]) => list.map(({ address }) => normalizeAddress(address))));

    const others = spec.listeners
      .map(({ address }) => address)
      .filter((address) => !found.has(address) && !isWildcard(address) && !isLoopback(address));
    const confirm = (local: Iterable<string>) => {
      for (const address of local) if (others.includes(address)) found.add(address);
    };
    if (others.some(isIPv6)) confirm(parseIPv6Addresses(readLinesIfPresent(`${host.root}/net/if_inet6`)));
    if (!others.every(isIPv6)) confirm(parseLocalRoutes(readLinesIfPresent(`${host.root}/net/fib_trie`)));
    return [...found].filter((address) => !isLinkLocalIPv6(address)).sort();
  };
