import { kubeNode, live, pod } from './node.fixture';

/** portmap's rule for tcp/8080, as the agent reports it. */
export const rule = (toAddress, order = 0, rest = {}) => ({
  protocol: 'tcp',
  port: 8080,
  family: 'ipv4',
  hooks: ['prerouting', 'output'],
  toAddress,
  toPort: 80,
  madeBy: 'portmap',
  backend: 'iptables-nft',
  table: 'nat',
  chain: `CNI-DN-${order}`,
  order,
  args: ['-p', 'tcp', '--dport', '8080', '-j', 'DNAT', '--to-destination', `${toAddress}:80`],
  ...rest,
});

export const web = (rest = {}) => pod('web', [8080], { hostNetwork: false, ips: ['10.0.0.9'], ...rest });

export const withRules = (rules, { listeners = [], partial = undefined, ...rest } = {}) =>
  live(listeners, { node: kubeNode(), allPods: true, forwarding: { rules, partial }, ...rest });
