// The text of `nft list ...`, with or without --handle. It is rewritten as nft's JSON, so that both are understood alike.
import { parseDestination } from './iptables';
import type { NatChain } from './nat-chain';
import { parseNftObjects } from './nft-json';

const VALUE = String.raw`\{[^}]*\}|"[^"]*"|\S+`;
const FIELD = String.raw`(?:tcp|udp|sctp|th) dport|ip6? [sd]addr|ip protocol|ip6 nexthdr|meta (?:l4proto|nfproto|iif(?:name)?)|iif(?:name)?|fib daddr type|ct state`;
const PRIORITIES: Record<string, number> = { raw: -300, mangle: -150, dstnat: -100, filter: 0, srcnat: 100 };

function parseValue(text: string): unknown {
  if (text.startsWith('{'))
    return {
      set: text
        .slice(1, -1)
        .split(',')
        .map((item) => parseValue(item.trim())),
    };
  const [, from, to] = /^(\d+)(?:-(\d+))?$/.exec(text) ?? [];
  if (!from) return text.replaceAll('"', '');
  return to ? { range: [Number(from), Number(to)] } : Number(from);
}

function parseField(text: string) {
  const [first = '', second] = text.split(' ');
  if (first === 'fib') return { fib: { flags: ['daddr'], result: 'type' } };
  if (first === 'ct') return { ct: { key: second } };
  return first === 'meta' || !second
    ? { meta: { key: second ?? first } }
    : { payload: { protocol: first, field: second } };
}

function parseVerdict(text: string) {
  const [type = '', target] = text.trim().split(' ');
  return { [type]: target ? { target } : null };
}

/** A statement whose meaning is not in the rule itself, such as a lookup in a map. */
const OPAQUE = { vmap: {} };

function parseForward(type: string, destination: string | undefined) {
  if (!destination) return { [type]: null };
  const action = parseDestination(destination);
  return action.type === 'forward' ? { [type]: { addr: action.toAddress, port: action.toPort } } : OPAQUE;
}

function parseVerdictMap(field: string, entries: string) {
  const set = entries.split(',').map((entry) => entry.split(' : '));
  return {
    vmap: {
      key: parseField(field),
      data: { set: set.map(([key = '', verdict = '']) => [parseValue(key.trim()), parseVerdict(verdict)]) },
    },
  };
}

const STATEMENTS: [pattern: string, parse: (...groups: string[]) => object | undefined][] = [
  [
    String.raw`counter(?: packets \d+ bytes \d+)?|log(?: prefix "[^"]*")?(?: level \w+)?|xt match "?(?:comment|addrtype)"?|random|fully-random|persistent`,
    () => undefined,
  ],
  [String.raw`(${FIELD}) vmap \{([^}]*)\}`, parseVerdictMap],
  [
    String.raw`(${FIELD}) (!= )?(?!vmap |\. )(${VALUE})`,
    (field, not, value) => ({ match: { op: not ? '!=' : '==', left: parseField(field), right: parseValue(value) } }),
  ],
  [String.raw`((?:jump|goto) \S+|return|accept|drop)`, parseVerdict],
  [
    String.raw`vmap .*|(?:dnat|redirect) .* map .*|xt target "?(?:DNAT|REDIRECT)"?|# xt_(?:DNAT|REDIRECT)`,
    () => OPAQUE,
  ],
  [String.raw`(dnat|redirect)(?: ip6?)?(?: to (\S+))?`, parseForward],
];
const PATTERNS = STATEMENTS.map(([pattern]) => new RegExp(`^(?:${pattern})(?: |$)`));

/** Words that are not understood become one more condition, so the rule is never taken to apply more widely than it does. */
function parseStatements(text: string): object[] {
  const statements: object[] = [];
  const other: string[] = [];
  for (let rest = text; rest;) {
    const index = PATTERNS.findIndex((pattern) => pattern.test(rest));
    const [taken, ...groups] = (PATTERNS[index] ?? /^\S* ?/).exec(rest)!;
    const statement = STATEMENTS[index]?.[1](...groups);
    if (statement) statements.push(statement);
    if (index < 0) other.push(taken.trim());
    rest = rest.slice(taken.length);
  }
  return other.length ? [{ match: { op: '', left: other.join(' '), right: '' } }, ...statements] : statements;
}

export const bracesOpened = (text: string) => {
  const bare = text.replace(/"[^"]*"/g, '');
  return bare.split('{').length - bare.split('}').length;
};

/** Longer rules are sets of thousands of addresses, and no port forward. */
const MAX_RULE_LENGTH = 4000;

export function parseNftText(lines: string[]): NatChain[] {
  const objects: object[] = [];
  let [family, table, chain] = ['', '', ''];
  let pending = '';
  for (const line of lines) {
    const heading = /^table (\w+) (\S+) \{/.exec(line) ?? /^(chain) (\S+) \{/.exec(line);
    if (heading?.[1] === 'chain') objects.push({ chain: { family, table, name: (chain = heading[2]!) } });
    else if (heading) [family, table, chain] = [heading[1]!, heading[2]!, ''];
    else if (line === '}' && !pending) chain = '';
    if (heading || !chain) continue;

    // nft wraps a long set over several lines.
    const text = `${pending} ${line}`.replace(/\s+/g, ' ').trim();
    pending = bracesOpened(text) > 0 && text.length < MAX_RULE_LENGTH ? text : '';
    if (pending) continue;
    const [, type, hook, name = '', offset = '0'] =
      /^type (\w+) hook (\w+) .*?priority (\S+?)(?: ([+-] \d+))?;/.exec(text) ?? [];
    if (hook) {
      const prio = (PRIORITIES[name] ?? Number(name)) + Number(offset.replace(' ', ''));
      objects.push({ chain: { family, table, name: chain, type, hook, prio } });
      continue;
    }
    const handle = Number(/ # handle (\d+)$/.exec(text)?.[1]);
    const comment = /\bcomment "([^"]*)"/.exec(text)?.[1];
    const expr =
      text.length < MAX_RULE_LENGTH
        ? parseStatements(text.replace(/ ?(?:\bcomment "[^"]*"|# handle \d+$)/g, ''))
        : [OPAQUE];
    objects.push({ rule: { family, table, chain, handle, comment, expr } });
  }
  return parseNftObjects(objects);
}
