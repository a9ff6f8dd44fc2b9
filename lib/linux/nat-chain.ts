// What the parsers of iptables and nftables have in common. forwarding-rules.ts follows packets through these chains.
import { normalizeAddress } from '@/lib/model/address';
import type { Backend, ForwardingRule } from '@/lib/model/forwarding';
import type { PortRange } from '@/lib/model/port';

/** Which packets a rule applies to. What is absent is not restricted. */
export type Match = Pick<ForwardingRule, 'family' | 'interface'> & {
  protocols?: string[];
  ports?: PortRange[];
  /** Destinations, in the form of `normalizeBlock`. */
  addresses?: string[];
  exceptLoopback?: boolean;
  /** Every other match, as text. */
  conditions: string[];
};

export type Action =
  | { type: 'jump' | 'goto'; chain: string }
  | { type: 'forward'; toAddress?: string; toPort?: number }
  /** RETURN, ACCEPT or DROP: the packet meets no later rule of the chain. */
  | { type: 'stop' }
  /** It may forward a port, but the listing does not tell which, or where to. */
  | { type: 'unknown' };

/** One without an action only counts, logs or marks. */
export type NatRule = Match & Pick<ForwardingRule, 'args' | 'handle'> & { action?: Action; comment?: string };

export type NatChain = Pick<ForwardingRule, 'family' | 'table'> & {
  backend: Backend;
  name: string;
  /** Where packets enter, for a built-in or base chain. Only `prerouting` and `output` can change a destination. */
  hook?: string;
  priority?: number;
  rules: NatRule[];
};

/** An address or a CIDR block. A block of one address becomes that address. */
export function normalizeBlock(text: string): string {
  const [address = '', length] = text.split('/');
  const single = length === undefined || length === (address.includes(':') ? '128' : '32');
  return single ? normalizeAddress(address) : `${normalizeAddress(address)}/${length}`;
}

/** Records `! -d ADDRESS`, or gives false if the address is not loopback. */
export function excludeLoopback(match: Match, block: string): boolean {
  const isLoopback = /^(127\.0\.0\.[01](\/8)?|::1)$/.test(block);
  if (isLoopback) match.exceptLoopback = true;
  return isLoopback;
}

/** Chains and tables that implement Services. They grow with the cluster, and Services themselves tell what is in them. */
export const isServiceProxy = (name: string) =>
  /^(KUBE-(?!HOSTPORTS$|HP-)|OVN-KUBE-|ANTREA-|(\w+ )?(kube-proxy|ovn-kubernetes|antrea)$)/.test(name);
