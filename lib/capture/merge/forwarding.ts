import type { RuleListing } from '@/lib/capture/capture';
import { forwardingRules } from '@/lib/linux/forwarding-rules';
import { isIPv6 } from '@/lib/model/address';
import type { Forwarding } from '@/lib/model/forwarding';
import { groupsOf, uniqueBy } from '@/lib/model/group-by';
import type { Pod } from '@/lib/model/objects';
import { portKey } from '@/lib/model/port';

/** Of each tool and family, the last whole listing holds, as after a rule was deleted. Excerpts count only without one. */
export function mergeForwarding(listings: RuleListing[], pods: Pod[]): Forwarding | undefined {
  if (!listings.length) return undefined;
  const current = groupsOf(listings, ({ tool, chains }) => (tool === 'nft' ? tool : chains[0]!.family)).flatMap(
    (alike) => alike.findLast(({ whole }) => whole) ?? alike,
  );
  const all = current.flatMap(({ chains }) => chains);
  // nft lists what iptables-nft made too, with less to delete it by.
  const families = new Set(all.flatMap(({ backend, family }) => (backend === 'nftables' ? [] : family)));
  const distinct = all.filter(({ table, family }) => !(/^ip6? nat$/.test(table) && families.has(family)));
  const chains = groupsOf(distinct, ({ backend, family, table, name }) => `${backend} ${family} ${table} ${name}`).map(
    (parts) => ({
      ...parts[0],
      rules: uniqueBy(
        parts.flatMap(({ rules }) => rules),
        (rule) => JSON.stringify(rule),
      ),
    }),
  );

  const found = forwardingRules(chains, { excerpt: !current.every(({ whole }) => whole) });
  const isListed = (address: string) =>
    current.some(
      ({ tool, chains }) => tool === 'nft' || chains.some(({ family }) => (family === 'ipv6') === isIPv6(address)),
    );
  const mayLack =
    pods.some(({ ips = ['0.0.0.0'] }) => !ips.some(isListed)) || all.some(({ name }) => name.startsWith('CILIUM_'));
  return mayLack ? { ...found, partial: true } : found;
}

/** A row of `kubectl get pods -o wide` has an address and no ports, so its hostPorts are those of the rules that lead there. */
export const podsBehindRules = (tablePods: Pod[], forwarding: Forwarding | undefined): Pod[] =>
  tablePods.flatMap((pod) => {
    const rules =
      forwarding?.rules.filter(({ toAddress = '', madeBy }) => madeBy !== 'other' && pod.ips?.includes(toAddress)) ??
      [];
    const ports = uniqueBy(rules, portKey).map(({ protocol, port, address }) => ({
      protocol,
      port,
      hostIP: address,
      container: '',
      via: 'host-port' as const,
    }));
    return ports.length ? { ...pod, ports } : [];
  });
