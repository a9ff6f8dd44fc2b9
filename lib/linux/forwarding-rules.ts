import { isIPv6, isLoopback } from '@/lib/model/address';
import type { Forwarding, ForwardingRule } from '@/lib/model/forwarding';
import { PROTOCOLS, type PortRange } from '@/lib/model/port';
import { isServiceProxy, type Match, type NatChain, type NatRule } from './nat-chain';

export const MAX_RULES = 500;
/** Chains that jump to each other can make the number of paths explode. */
const MAX_STEPS = 50_000;
/** The kernel's own limit for nftables. */
const MAX_DEPTH = 16;

const MAKERS: [RegExp, string][] = [
  [/ cni_hostport | CNI-DN-/, 'portmap'],
  [/ crio-hostports | (CRIO|KUBE)-HP-/, 'runtime'],
  [/ docker-bridges | DOCKER\S*$/, 'docker'],
  [/ firewalld | PRE_\S+_allow$/, 'firewalld'],
];

type Hook = 'prerouting' | 'output';
/** What a packet has matched on its way to a chain. */
type Path = Match & { hook?: Hook; comment?: string; chains: NatChain[] };

const keyOf = ({ backend, family, table }: NatChain, name: string) => `${backend} ${family} ${table} ${name}`;
const overlap = (a?: PortRange[], b?: PortRange[]) =>
  a && b
    ? a
        .flatMap((x) => b.map((y) => ({ from: Math.max(x.from, y.from), to: Math.min(x.to, y.to) })))
        .filter(({ from, to }) => from <= to)
        .slice(0, MAX_RULES + 1)
    : (a ?? b);

function narrow(path: Path, rule: NatRule): Path {
  return {
    ...path,
    family: rule.family ?? path.family,
    protocols: rule.protocols?.filter((each) => path.protocols?.includes(each) ?? true) ?? path.protocols,
    ports: overlap(path.ports, rule.ports),
    addresses: rule.addresses ?? path.addresses,
    interface: rule.interface ?? path.interface,
    exceptLoopback: rule.exceptLoopback ?? path.exceptLoopback,
    conditions: [...path.conditions, ...rule.conditions],
    comment: rule.comment || path.comment,
  };
}

/** Whether a RETURN or ACCEPT keeps ordinary traffic for some of this port from a later rule. */
const exempts = (stop: NatRule, later: Match) =>
  !stop.interface &&
  stop.conditions.length === 0 &&
  overlap(stop.ports, later.ports)?.length !== 0 &&
  (stop.protocols?.some((each) => later.protocols?.includes(each) ?? true) ?? true) &&
  (stop.addresses?.some((each) => later.addresses?.includes(each) ?? !isLoopback(each)) ?? true);

function* entriesOf(chain: NatChain, rule: NatRule, path: Path, order: number): Generator<ForwardingRule> {
  if (rule.action?.type !== 'forward') return;
  const { toAddress, toPort } = rule.action;
  const { backend, table, name } = chain;
  const madeBy = MAKERS.find(([pattern]) => pattern.test(`${table} ${name}`))?.[1] ?? 'other';
  const containerId =
    madeBy === 'portmap' ? /^(?:dnat name: .* id: ")?([\w.-]+)"?$/.exec(path.comment ?? '')?.[1] : undefined;
  // One may spell out a set of thousands of addresses, and each entry repeats it.
  const conditions = path.conditions.slice(0, 4).map((text) => (text.length > 100 ? `${text.slice(0, 99)}…` : text));
  for (const protocol of PROTOCOLS.filter((each) => path.protocols?.includes(each))) {
    for (const { from, to } of path.ports ?? []) {
      for (const address of path.addresses ?? [undefined]) {
        const sample = toAddress ?? address;
        yield {
          protocol,
          port: from,
          lastPort: to > from ? to : undefined,
          family: sample ? (isIPv6(sample) ? 'ipv6' : 'ipv4') : path.family,
          address,
          interface: path.interface,
          conditions: conditions.length > 0 ? conditions : undefined,
          hooks: path.hook && [path.hook],
          loopback: (path.hook === 'output' && !path.exceptLoopback && (!address || isLoopback(address))) || undefined,
          ...{ toAddress, toPort, madeBy, containerId, backend, table, chain: name, order },
          ...{ args: rule.args, handle: rule.handle },
        };
      }
    }
  }
}

const restrictions = (rule: ForwardingRule) => (rule.conditions?.length ?? 0) + Number(Boolean(rule.interface));

/** Of two ways to one rule, the one that more traffic takes. */
function merge(first: ForwardingRule, next: ForwardingRule): ForwardingRule {
  if (restrictions(next) < restrictions(first)) return { ...next, order: first.order };
  if (restrictions(next) > restrictions(first)) return first;
  const hooks = first.hooks && [...new Set([...first.hooks, ...(next.hooks ?? [])])];
  return { ...first, hooks, loopback: first.loopback ?? next.loopback };
}

export const isEntry = ({ hook }: NatChain) => hook === 'prerouting' || hook === 'output';

/** The names of the chains to which this one leads, less those of Service proxies. */
export const targetsOf = ({ rules }: NatChain) =>
  rules.flatMap(({ action }) => (action && 'chain' in action && !isServiceProxy(action.chain) ? action.chain : []));

/**
 * Follows packets from PREROUTING and OUTPUT, and lists the rules that forward a port, in the order in which they are met.
 * With `excerpt`, for a paste of some chains or lines, it also starts from every chain to which none leads.
 */
export function forwardingRules(all: NatChain[], { excerpt = false } = {}): Forwarding {
  const chains = all.filter(({ table, name }) => !isServiceProxy(table) && !isServiceProxy(name));
  const byKey = new Map(chains.map((chain) => [keyOf(chain, chain.name), chain]));
  const found = new Map<string, ForwardingRule>();
  let partial = excerpt;
  let steps = 0;

  function walk(chain: NatChain | undefined, before: Path) {
    if (!chain || before.chains.includes(chain) || before.chains.length > MAX_DEPTH) return void (partial = true);
    const stops: NatRule[] = [];
    for (const [index, rule] of chain.rules.entries()) {
      const { action } = rule;
      if ((steps += 1 + stops.length) > MAX_STEPS) return void (partial = true);
      const path = narrow({ ...before, chains: [...before.chains, chain] }, rule);
      if (stops.some((stop) => exempts(stop, path))) path.conditions.push(`not exempted earlier in ${chain.name}`);
      if (action?.type === 'stop') stops.push(rule);
      if (action?.type === 'unknown') partial = true;
      if (action && 'chain' in action && !isServiceProxy(action.chain))
        walk(byKey.get(keyOf(chain, action.chain)), path);

      for (const entry of entriesOf(chain, rule, path, found.size)) {
        const key = `${keyOf(chain, chain.name)} ${index} ${entry.protocol} ${entry.port} ${entry.address}`;
        const first = found.get(key);
        if (++steps > MAX_STEPS || (!first && found.size >= MAX_RULES)) return void (partial = true);
        found.set(key, first ? merge(first, entry) : entry);
      }
      const restricted =
        rule.protocols ?? rule.addresses ?? rule.interface ?? rule.family ?? rule.exceptLoopback ?? rule.conditions[0];
      if (!restricted && (action?.type === 'stop' || action?.type === 'goto')) return;
    }
  }

  const start = (chain: NatChain) =>
    walk(chain, { family: chain.family, hook: chain.hook as Hook | undefined, conditions: [], chains: [] });
  const inOrder = chains.toSorted((a, b) => (a.priority ?? 0) - (b.priority ?? 0));
  for (const hook of ['prerouting', 'output']) inOrder.filter((chain) => chain.hook === hook).forEach(start);
  if (excerpt) {
    const reached = new Set(chains.flatMap((chain) => targetsOf(chain).map((name) => keyOf(chain, name))));
    chains.filter((chain) => !chain.hook && !reached.has(keyOf(chain, chain.name))).forEach(start);
  }
  return { rules: [...found.values()], partial: partial || undefined };
}
