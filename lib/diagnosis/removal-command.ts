import type { ForwardingRule } from '@/lib/model/forwarding';
import { quote } from './commands';

/** The shell command that deletes this rule and no other. Undefined if the listing does not identify it. */
export function removalCommand({ backend, family, table, chain, args, handle }: ForwardingRule): string | undefined {
  if (backend === 'nftables') {
    // nft joins its arguments and parses them again, so quotes would not keep a name from being read as a command.
    const plain = /^\w+ [\w./-]+ [\w./-]+$/.test(`${table} ${chain}`);
    return plain && handle !== undefined ? `nft delete rule ${table} ${chain} handle ${handle}` : undefined;
  }
  const program = family === 'ipv6' ? backend.replace('iptables', 'ip6tables') : backend;
  return args && [program, '-t', table, '-D', chain, ...args].map(quote).join(' ');
}
