import ipaddr from 'ipaddr.js';
import { formatEndpoint } from '@/lib/model/address';
import type { ForwardingRule } from '@/lib/model/forwarding';
import { quote } from './commands';

export const iptablesOf = ({ backend, family }: ForwardingRule) =>
  family === 'ipv6' ? backend.replace('iptables', 'ip6tables') : backend;

/** The shell command that deletes this rule and no other. Undefined if the listing does not identify it. */
export function removalCommand(rule: ForwardingRule): string | undefined {
  const { backend, table, chain, args, handle, port, toAddress, toPort } = rule;
  if (backend === 'nftables') {
    // nft joins its arguments and parses them again, so quotes would not keep a name from being read as a command.
    const plain = /^\w+ [\w./-]+ [\w./-]+$/.test(`${table} ${chain}`);
    if (!plain) return undefined;
    const remove = `nft delete rule ${table} ${chain} handle`;
    if (handle !== undefined) return `${remove} ${handle}`;
    // A listing made without --handle has none, so the command looks it up.
    if (!toPort || !toAddress || !ipaddr.isValid(toAddress)) return undefined;
    const target = formatEndpoint(toAddress, toPort);
    const find = `nft --handle list chain ${table} ${chain} | grep -F " dport ${port} " | grep -F -m 1 " to ${target} " | sed "s/.* //"`;
    return `sh -c ${quote(`${remove} $(${find})`)}`;
  }
  return args && [iptablesOf(rule), '-t', table, '-D', chain, ...args].map(quote).join(' ');
}
