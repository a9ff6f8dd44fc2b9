// The output of `nft --json list ...`, whose layout libnftables-json(5) describes.
import { normalizeAddress } from '@/lib/model/address';
import { excludeLoopback, normalizeBlock, type Action, type NatChain, type NatRule } from './nat-chain';

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- a tree of expressions, each checked where it is used
type Json = any;

const FAMILIES: Record<string, NatChain['family']> = { ip: 'ipv4', ip6: 'ipv6' };
const isPort = (value: Json) => Number.isInteger(value) && value >= 0 && value <= 65535;

/** An expression much as nft would print it. */
function show(value: Json): string {
  if (typeof value !== 'object' || value === null) return String(value ?? '');
  if (value.prefix) return `${value.prefix.addr}/${value.prefix.len}`;
  if (value.range) return value.range.map(show).join('-');
  if (value.set) return `{ ${[value.set].flat().map(show).join(', ')} }`;
  if (value.payload?.field) return `${value.payload.protocol} ${value.payload.field}`;
  if (value.fib) return `fib ${[value.fib.flags].flat().join(' . ')} ${value.fib.result}`;
  if (value.meta ?? value.ct) return `${Object.keys(value)[0]} ${(value.meta ?? value.ct).key}`;
  return JSON.stringify(value);
}

/** Records one match, or gives false if it is none that `NatRule` has a field for. */
function readMatch(rule: NatRule, { op, left, right }: Json): boolean {
  const field = show(left);
  const values: Json[] = [right?.set ?? right].flat();
  const texts = values.map(show);
  const isInterface = /^meta iif(name)?$/.test(field);
  const isDestination = /^ip6? daddr$/.test(field);
  if (op === '!=') return isInterface || (isDestination && excludeLoopback(rule, normalizeBlock(show(right))));
  if (!['==', 'in'].includes(op) || texts[0]?.startsWith('@')) return false;

  const ranges = values.map((value) => value?.range ?? [value, value]);
  if (/^(tcp|udp|sctp|th) dport$/.test(field) && ranges.flat().every(isPort)) {
    rule.ports = ranges.map(([from, to]) => ({ from, to }));
    if (field !== 'th dport') rule.protocols = [left.payload.protocol];
  } else if (/^(meta l4proto|ip protocol|ip6 nexthdr)$/.test(field)) rule.protocols = texts;
  else if (isDestination) rule.addresses = texts.map(normalizeBlock);
  else if (isInterface && texts.length === 1) rule.interface = texts[0];
  else if (field === 'meta nfproto') rule.family = right === 'ipv6' ? 'ipv6' : 'ipv4';
  else return ['fib daddr type local', 'ct state new'].includes(`${field} ${texts[0]}`);
  return true;
}

function parseAction(statement: Json): Action | undefined {
  const [type, value] = Object.entries<Json>(statement)[0] ?? [];
  if (type === 'jump' || type === 'goto') return { type, chain: String(value.target) };
  if (type === 'return' || type === 'accept' || type === 'drop') return { type: 'stop' };
  // What iptables-nft wrote is opaque here, and what a map holds is not in the rule.
  if (type === 'vmap' || (type === 'xt' && /^(DNAT|REDIRECT|)$/.test(value?.name ?? ''))) return { type: 'unknown' };
  if (type !== 'dnat' && type !== 'redirect') return undefined;
  const { addr, port } = value ?? {};
  const toPort = port?.range?.[0] ?? port;
  if (typeof (addr ?? '') !== 'string' || !isPort(toPort ?? 0)) return { type: 'unknown' };
  return { type: 'forward', toAddress: addr && normalizeAddress(addr), toPort };
}

/** A verdict map that is written out, as firewalld's zones are, gives one rule for each entry. */
function parseRule({ expr, handle, comment }: Json): NatRule[] {
  const rule: NatRule = {
    conditions: [],
    handle: Number.isInteger(handle) ? handle : undefined,
    comment: show(comment),
  };
  for (const [index, statement] of (expr as Json[]).entries()) {
    const { match, vmap, xt, limit } = statement;
    if (Array.isArray(vmap?.data?.set)) {
      return vmap.data.set.flatMap(([right, verdict]: Json[]) => {
        const entry = [{ match: { op: '==', left: vmap.key, right } }, verdict];
        return parseRule({ expr: [...expr.slice(0, index), ...entry], handle, comment });
      });
    }
    if (match && !readMatch(rule, match)) {
      rule.conditions.push([show(match.left), match.op, show(match.right)].join(' ').replace(/ (==|in) /, ' '));
    } else if (limit || (xt?.type === 'match' && !['comment', 'addrtype'].includes(xt.name))) {
      rule.conditions.push(limit ? 'limit' : `-m ${xt.name}`);
    }
    rule.action ??= parseAction(statement);
  }
  // Its ports are in a named set, or in an iptables-nft match.
  const hidesPorts = !rule.ports && rule.conditions.some((text) => /dport|^-m (tcp|udp|multiport)/.test(text));
  return [rule.action?.type === 'forward' && hidesPorts ? { ...rule, action: { type: 'unknown' } } : rule];
}

/** Throws if the text is not nft's JSON. */
export const parseNftJson = (text: string) => parseNftObjects(JSON.parse(text).nftables);

/** A base chain that is not of type nat has the hook `other`. */
export function parseNftObjects(objects: Json[]): NatChain[] {
  const chains = new Map<string, NatChain>();
  for (const { chain, rule } of objects) {
    const object = chain ?? rule;
    if (!['ip', 'ip6', 'inet'].includes(object?.family)) continue;
    const table = `${object.family} ${object.table}`;
    const name = String(chain?.name ?? rule.chain);
    const key = `${table} ${name}`;
    const found = chains.get(key) ?? { backend: 'nftables', family: FAMILIES[object.family], table, name, rules: [] };
    chains.set(key, found);
    if (rule) found.rules.push(...parseRule(rule));
    else if (chain.hook)
      Object.assign(found, { hook: chain.type === 'nat' ? chain.hook : 'other', priority: chain.prio });
  }
  return [...chains.values()];
}
