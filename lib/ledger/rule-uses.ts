import ipaddr from 'ipaddr.js';
import { hasAddress } from '@/lib/catalog/behaviour/kube-proxy';
import { isIPv6, isLoopback, isWildcard } from '@/lib/model/address';
import type { ForwardingRule } from '@/lib/model/forwarding';
import { groupBy } from '@/lib/model/group-by';
import type { NodeView } from '@/lib/model/node-view';
import { portKey } from '@/lib/model/port';
import { EVERY_ADDRESS } from './bind-address';
import type { PodUse, PortUse, RuleUse } from './port-use';

/** Made for a pod's hostPort, by the CNI's portmap plugin or by the runtime. */
export const isHostPortRule = ({ madeBy }: ForwardingRule) => madeBy === 'portmap' || madeBy === 'runtime';
export const publishesPort = (rule: ForwardingRule) => isHostPortRule(rule) || rule.madeBy === 'docker';

/** Undefined where the order is not known, as between two tables. */
export const isAhead = (a: ForwardingRule, b: ForwardingRule) =>
  a.backend === b.backend && a.table === b.table ? a.order < b.order : undefined;

export const sameFamily = (a: ForwardingRule, b: ForwardingRule) => !a.family || !b.family || a.family === b.family;

/** A rule may match an address that only passes through, as one for the cloud's metadata address does. */
function matchesNode(rule: ForwardingRule, view: NodeView): boolean {
  const { address } = rule;
  if (!address || isLoopback(address) || publishesPort(rule)) return true;
  if (!ipaddr.isValidCIDR(address))
    return hasAddress(view, address) || view.listeners.some((own) => own.address === address);
  const block = ipaddr.parseCIDR(address);
  return [...(view.node?.addresses ?? []), ...(view.addresses ?? [])].some(
    (own) => ipaddr.isValid(own) && isIPv6(own) === isIPv6(address) && ipaddr.parse(own).match(block),
  );
}

/** Traffic that comes in on these is from the node's own pods, containers or virtual machines. */
const INNER_INTERFACE = /^(lo$|br-|cali|cbr|cni|docker|eni|flannel|lxc|podman|tap|veth|virbr)/;

/** Whether a rule takes the traffic of another use of its port. A rule for only some clients or interfaces is deliberate. */
export function ruleTakes(rule: ForwardingRule, { address, port }: PortUse): boolean {
  const { toAddress, toPort = port, hooks, conditions = [] } = rule;
  if (toPort === port && (!toAddress || toAddress === address || (isLoopback(toAddress) && isWildcard(address))))
    return false;
  if (!conditions.every((text) => /!|^not /.test(text)) || INNER_INTERFACE.test(rule.interface ?? '')) return false;
  if (isLoopback(address)) return rule.loopback === true && (rule.family === 'ipv6') === isIPv6(address);
  return hooks?.includes('prerouting') ?? true;
}

function ruleUse(rule: ForwardingRule): RuleUse {
  const { protocol, port, family } = rule;
  const any = family === 'ipv4' ? '0.0.0.0' : EVERY_ADDRESS;
  const address = rule.address && !rule.address.includes('/') ? rule.address : any;
  return { how: 'forwarded', via: 'rule', protocol, port, address, v6Only: family === 'ipv6', rule };
}

/**
 * Gives each hostPort the rules that were read for it, and makes uses of the remaining rules. A pod's status has no address
 * until its first container is up, so such a pod is taken to own the newest hostPort rule on its port.
 */
export function withRules(pods: PodUse[], view: NodeView): (PodUse | RuleUse)[] {
  if (!view.forwarding) return pods;
  const rules = view.forwarding.rules.filter((rule) => matchesNode(rule, view));
  const byPort = groupBy(rules, portKey);
  const ofPods = new Set<ForwardingRule>();
  const read = pods.map((use) => {
    if (use.how !== 'forwarded') return use;
    const { ips } = use.pod;
    const onPort = byPort.get(portKey(use)) ?? [];
    const candidates = onPort.filter(publishesPort);
    const own = ips
      ? onPort.filter(({ toAddress = '' }) => ips.includes(toAddress))
      : candidates.filter(
          ({ toAddress, family }) => toAddress === candidates.findLast((rule) => rule.family === family)!.toAddress,
        );
    for (const rule of own) ofPods.add(rule);
    return own.length || !view.forwarding!.partial ? { ...use, rules: own } : use;
  });
  return [...read, ...rules.filter((rule) => !ofPods.has(rule)).map(ruleUse)];
}
