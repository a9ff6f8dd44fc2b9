import type { Exposure } from '@/lib/model/address-exposure';
import type { PolicyRule } from '@/lib/model/policy';
import { joinPorts, portNumbers, protocolsOf } from '@/lib/model/policy-port';
import { PROTOCOLS, type PortRange } from '@/lib/model/port';
import { commentText, describePolicyRule } from './policy-text';

const TABLE = 'inet portlight';

/** As `exposureOf` has them. */
const PRIVATE_ADDRESSES = [
  'define private_ipv4 = { 10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16, 224.0.0.0/24 }',
  'define private_ipv6 = { fc00::/7, fe80::/10, ff02::/16 }',
];
const DESTINATIONS: Record<Exposure, string[]> = {
  loopback: [],
  private: ['ip daddr $private_ipv4 ', 'ip6 daddr $private_ipv6 '],
  any: [''],
};

/** Devices that only pod networks make. Plain `veth*` is not among them, since a node's own link may be one. */
const POD_INTERFACES = [
  ...['antrea-gw0', 'azv*', 'cali*', 'cbr0', 'cilium_*', 'cni*', 'eni*', 'flannel*', 'gke*', 'kube-bridge', 'lxc*'],
  ...['ovn-k8s-mp0', 'tunl0', 'vxlan.calico', 'vxlan-v6.calico', 'weave'],
];

const ALWAYS = [
  'ct state established,related accept',
  '# Only a SYN opens a connection. This keeps those that conntrack does not know, such as ones older than this table.',
  'tcp flags & (syn | ack) != syn accept',
  'iifname "lo" accept',
  '# A policy speaks only of ports. ICMP, IP-in-IP, IPsec and VRRP have none.',
  'meta l4proto != { tcp, udp, sctp } accept',
  '# Services and hostPorts that end on this node.',
  'ct status dnat accept',
  '# DHCP replies.',
  'udp sport 67 udp dport 68 accept',
  'udp sport 547 udp dport 546 accept',
  "# Traffic from the cluster's pods.",
  ...POD_INTERFACES.map((name) => `iifname "${name}" accept`),
];

const LIMITS = [
  'Portlight never applies this. Review it, and try it on one node whose console you can reach.',
  `Check: nft --check --file FILE    Load: nft --file FILE    Undo: nft delete table ${TABLE}`,
  '',
  'What an inventory cannot know:',
  '- who calls a port, so every allowed port is open to every source that can reach it;',
  '- ports that open only at boot, on failover, in an upgrade or in a rare job;',
  '- answers that conntrack cannot match to a request, such as those to a broadcast;',
  '- whether a private address is reached from outside through NAT or a load balancer.',
  "What this table cannot do: tell a port's owner, or let a rule expire. It leaves forwarded traffic alone,",
  'so hostPorts and NodePorts stay open whether or not the policy allows them.',
];

export type Ruleset = { title: string; rules: PolicyRule[]; ephemeralRanges: PortRange[]; warnings: string[] };

const comment = (text: string) => `# ${commentText(text)}`.trimEnd();

function ruleStatements(rule: PolicyRule, ephemeralRanges: PortRange[]): string[] {
  const { line, exposure, nodes, reason, expires } = rule;
  const ports = joinPorts(
    rule.ports.flatMap((port) =>
      'from' in port
        ? port
        : protocolsOf(port).flatMap((protocol) => ephemeralRanges.map((range) => ({ protocol, ...range }))),
    ),
  );
  const accepts = PROTOCOLS.flatMap((protocol) => {
    const numbers = ports.flatMap((port) => (port.protocol === protocol ? portNumbers(port) : [])).join(', ');
    return numbers ? DESTINATIONS[exposure].map((to) => `${to}${protocol} dport { ${numbers} } accept`) : [];
  });
  const about = [describePolicyRule(rule), nodes && `nodes ${nodes}`, expires && `until ${expires}`, reason];
  return accepts.length ? ['', comment(`Line ${line}: ${about.filter(Boolean).join('; ')}`), ...accepts] : [];
}

/** A table of its own, which drops new connections to every port of the node that the rules do not list. */
export function nftablesRuleset({ title, rules, ephemeralRanges, warnings }: Ruleset): string {
  const chain = [
    '# After IPVS, which takes the traffic of Services from this hook at priority 99.',
    'type filter hook input priority 150; policy drop;',
    '',
    ...ALWAYS,
    ...rules.flatMap((rule) => ruleStatements(rule, ephemeralRanges)),
  ];
  return [
    ...[title, ...LIMITS].map((text) => `# ${text.replace(/\p{C}/gu, ' ')}`.trimEnd()),
    ...(warnings.length ? ['#', ...warnings.map((warning) => comment(`WARNING: ${warning}`))] : []),
    '',
    ...PRIVATE_ADDRESSES,
    '',
    '# Loading the file again replaces the table in one step, and touches no other.',
    `table ${TABLE}`,
    `delete table ${TABLE}`,
    `table ${TABLE} {`,
    '  chain input {',
    ...chain.map((line) => line && `    ${line}`),
    '  }',
    '}',
    '',
  ].join('\n');
}
