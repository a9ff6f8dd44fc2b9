// The output of `iptables -t nat -L -n`, with or without -v and --line-numbers, rewritten as `iptables -S` would print it.

const CHAIN = /^Chain (\S+) \((policy|\d+ references)/;
const HEADER = /^(?:num +)?(?:pkts +bytes +)?target +prot +opt /;
const ADDRESS = String.raw`!?(?:anywhere|[\da-f]*[.:][\da-f.:]*(?:/\d+)?)`;
/** ip6tables leaves `opt` blank. Only -v adds the counters and the interfaces. */
const ROW = new RegExp(
  String.raw`^(?:\d+[KMGT]? +){0,3}([A-Za-z][\w-]*) +(\w+) +(?:-- +)?(?:(\S+) +\S+ +)??(${ADDRESS}) +(${ADDRESS})(?: +(.*))?$`,
);
/** iptables 1.8.9 prints a protocol's number. */
const PROTOCOLS: Record<string, string> = { 0: 'all', 6: 'tcp', 17: 'udp', 132: 'sctp' };

const MATCHES: [RegExp, string][] = [
  [/\b(tcp|udp|sctp) +dpts?:(\S+)/, '-m $1 --dport $2'],
  [/multiport dports +(\S+)/, '-m multiport --dports $1'],
  [/ADDRTYPE match dst-type (\S+)/, '-m addrtype --dst-type $1'],
  [/\b(?:ct)?state (\S+)/, '--ctstate $1'],
];
const TARGET_OPTIONS: [RegExp, string][] = [
  [/\bto:(\S+)/, '--to-destination $1'],
  [/redir ports (\S+)/, '--to-ports $1'],
];

export const isListLine = (text: string) => CHAIN.test(text) || HEADER.test(text) || ROW.test(text);
export const startsList = (text: string) =>
  CHAIN.test(text) || HEADER.test(text) || / (?:DNAT|REDIRECT) .* (?:to:|redir )/.test(` ${text}`);

function toArguments([, target, protocol = '', input, source, destination, details = '']: RegExpExecArray):
  string | undefined {
  let rest = details.replace(/\/\*.*\*\//, '');
  const take = ([pattern, replacement]: [RegExp, string]) => {
    const [found] = pattern.exec(rest) ?? [];
    if (found) rest = rest.replace(found, '');
    return found?.replace(pattern, replacement);
  };
  const option = (flag: string, value = '*') =>
    /^(?:\*|any|all|anywhere|0\.0\.0\.0\/0|::\/0)$/.test(value)
      ? undefined
      : `${value.startsWith('!') ? '! ' : ''}${flag} ${value.replace('!', '')}`;
  const matches = [
    option('-s', source),
    option('-d', destination),
    option('-i', input),
    option('-p', PROTOCOLS[protocol] ?? protocol),
    ...MATCHES.map(take),
  ].filter(Boolean);
  const options = TARGET_OPTIONS.map(take);
  const other = rest.replace(/\b(?:random(?:-fully)?|persistent)\b/g, '').trim();
  // Without -v, Docker's RETURN for its own bridge looks as if it ended the chain for every packet.
  if (target === 'RETURN' && !input && !matches.length && !other) return undefined;
  return [...matches, other && `--other ${other.replace(/(^| )[-!]+/g, '$1')}`, '-j', target, ...options]
    .filter(Boolean)
    .join(' ');
}

/** Rows that are pasted without their chain's heading are put in one called `(unknown)`. */
export function listAsRules(lines: string[]): string[] {
  let chain = '(unknown)';
  return lines.flatMap((text) => {
    const [, name, kind] = CHAIN.exec(text) ?? [];
    if (name) return `${kind === 'policy' ? '-P' : '-N'} ${(chain = name)}`;
    const row = ROW.exec(text);
    const args = row && toArguments(row);
    return args ? `-A ${chain} ${args}` : [];
  });
}
