import { compareText } from './compare-text';
import { InputError } from './input-error';

export const PROTOCOLS = ['tcp', 'udp', 'sctp'] as const;
export type Protocol = (typeof PROTOCOLS)[number];
export type Port = { protocol: Protocol; port: number };
export type PortRange = { from: number; to: number };

export const DEFAULT_EPHEMERAL_RANGE: PortRange = { from: 32768, to: 60999 };
export const DEFAULT_NODE_PORT_RANGE: PortRange = { from: 30000, to: 32767 };

export const portKey = ({ protocol, port }: Port) => `${protocol}/${port}`;
export const samePort = (a: Port, b: Port) => a.port === b.port && a.protocol === b.protocol;
export const inRange = (port: number, { from, to }: PortRange) => port >= from && port <= to;
export const comparePorts = (a: Port, b: Port) => a.port - b.port || compareText(a.protocol, b.protocol);

export type PortFilter = (PortRange & { protocol?: Protocol })[];

/** Reads `10256`, `udp/53`, `53/udp`, `:80` and `30000-32767`, separated by commas or spaces. */
export function parsePortFilter(text: string): PortFilter {
  const terms = text
    .toLowerCase()
    .split(/\s*[-–]\s*/)
    .join('-')
    .split(/[\s,]+/);
  return terms.filter(Boolean).map((term) => {
    const match = /^(?:(tcp|udp|sctp)[/:]|:)?(\d{1,5})(?:-(\d{1,5}))?(?:\/(tcp|udp|sctp))?$/.exec(term);
    const from = Number(match?.[2]);
    const to = Number(match?.[3] ?? from);
    if (!match || from < 1 || from > to || to > 65535) {
      throw new InputError(`"${term}" is not a port. Write 10256, udp/53 or 30000-32767, between 1 and 65535.`);
    }
    return { protocol: (match[1] ?? match[4]) as Protocol | undefined, from, to };
  });
}

export const matchesPortFilter = (filter: PortFilter, { protocol, port }: Port) =>
  filter.some((term) => inRange(port, term) && (term.protocol ?? protocol) === protocol);

/** One port, of every protocol unless it names one. */
export type PortChoice = { protocol?: Protocol; port: number };

/** The port that a filter names, if it names only one. */
export function singlePort([term, ...more]: PortFilter): PortChoice | undefined {
  return term && more.length === 0 && term.from === term.to ? { protocol: term.protocol, port: term.from } : undefined;
}

const MAX_CHOICES = 20;

/** Reads a short list of single ports, written as in a filter. */
export function parsePortChoices(text: string): PortChoice[] {
  const terms = parsePortFilter(text);
  if (terms.length > MAX_CHOICES || terms.some(({ from, to }) => from !== to))
    throw new InputError(`Name single ports, such as 10256 or udp/53, and at most ${MAX_CHOICES} of them.`);
  return terms.map(({ protocol, from }) => ({ protocol, port: from }));
}
