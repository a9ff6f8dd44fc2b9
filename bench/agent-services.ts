// The rules that kube-proxy 1.34 writes for ClusterIP Services with two endpoints each, in each of its two formats.
const ENDPOINTS = 2;

function* services(count: number) {
  for (let index = 0; index < count; index++) {
    const [high, low] = [index >> 8, index & 255];
    const id = (part: number) => `${index}X${part}`.padStart(16, 'A');
    const endpoints = Array.from({ length: ENDPOINTS }, (_, nth) => ({
      id: id(nth + 1),
      address: `10.${200 + nth}.${high}.${low}`,
    }));
    yield { id: id(0), name: `namespace-${high}/service-${low}:http`, address: `10.96.${high}.${low}`, endpoints };
  }
}

/** For `iptables-restore`. Past 1,000 endpoints, kube-proxy leaves out most comments. */
export function iptablesRules(count: number): string {
  const chains = ['KUBE-SERVICES', 'KUBE-MARK-MASQ'];
  const rules = [
    ...['PREROUTING', 'OUTPUT'].map(
      (hook) => `-A ${hook} -m comment --comment "kubernetes service portals" -j KUBE-SERVICES`,
    ),
    '-A KUBE-MARK-MASQ -j MARK --or-mark 0x4000',
  ];
  for (const { id, name, address, endpoints } of services(count)) {
    chains.push(`KUBE-SVC-${id}`, ...endpoints.map((endpoint) => `KUBE-SEP-${endpoint.id}`));
    rules.push(
      `-A KUBE-SERVICES -m comment --comment "${name} cluster IP" -m tcp -p tcp -d ${address} --dport 80 -j KUBE-SVC-${id}`,
      `-A KUBE-SVC-${id} -m tcp -p tcp -d ${address} --dport 80 ! -s 10.200.0.0/15 -j KUBE-MARK-MASQ`,
      ...endpoints.flatMap((endpoint, nth) => [
        `-A KUBE-SVC-${id} -m statistic --mode random --probability ${1 / (ENDPOINTS - nth)} -j KUBE-SEP-${endpoint.id}`,
        `-A KUBE-SEP-${endpoint.id} -s ${endpoint.address} -j KUBE-MARK-MASQ`,
        `-A KUBE-SEP-${endpoint.id} -m tcp -p tcp -j DNAT --to-destination ${endpoint.address}:8080`,
      ]),
    );
  }
  return ['*nat', ...chains.map((chain) => `:${chain} - [0:0]`), ...rules, 'COMMIT', ''].join('\n');
}

/**
 * For `nft -f`. A Service picks its endpoint by rules, not by a map of its own as kube-proxy's do, since the kernel takes
 * minutes to load 10,000 maps. The hook comes last, or the kernel would check every chain again for each entry.
 */
export function nftablesRules(count: number): string {
  const chains = [];
  const entries = [];
  for (const { id, address, endpoints } of services(count)) {
    const choices = endpoints.map(
      (endpoint, nth) => `numgen random mod ${ENDPOINTS - nth} 0 goto endpoint-${endpoint.id};`,
    );
    chains.push(
      ...endpoints.map(
        (endpoint) =>
          `chain endpoint-${endpoint.id} { ip saddr ${endpoint.address} meta mark set mark or 0x4000; meta l4proto tcp dnat to ${endpoint.address}:8080; }`,
      ),
      `chain service-${id} { ${choices.join(' ')} }`,
    );
    entries.push(`${address} . tcp . 80 : goto service-${id}`);
  }
  return `table ip kube-proxy {
    ${chains.join('\n')}
    map service-ips { type ipv4_addr . inet_proto . inet_service : verdict; elements = { ${entries.join(',\n')} }; }
    chain nat-prerouting { type nat hook prerouting priority -100; ip daddr . meta l4proto . th dport vmap @service-ips; }
  }\n`;
}
