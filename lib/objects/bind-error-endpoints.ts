import ipaddr from 'ipaddr.js';
import { normalizeAddress } from '@/lib/model/address';

/** A port that a text mentions, with its address if it has one, and where it stands in the text. */
export type Endpoint = { address?: string; port: number; start: number; end: number };

const IPV4 = String.raw`(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}`;
const IPV6 = String.raw`(?<![\w:])(?:[\da-f]{0,4}:){2,7}(?:${IPV4}|[\da-f]{0,4})`;
const BRACKETED = String.raw`\[[\da-f:.]{2,45}(?:%[\w.-]{1,15})?\]`;
const LITERAL = String.raw`${BRACKETED}|${IPV4}|${IPV6}|\blocalhost|\*`;
const PORT = String.raw`(?<port>\d{1,5})(?!\w|\.\d)`;
const PORT_WORD = String.raw`(?<![a-z])(?:host|node|listen|bind|http|server)?port(?: number| is)?["']?\s?[ =:,(#]\s?[["'(<]?`;

/** Where two forms overlap, the earlier one in this list holds. */
const FORMS = [
  // Docker adds the container's side: 0.0.0.0:53:172.17.0.2:5353/udp
  String.raw`(?<address>${BRACKETED}|${IPV4}|\blocalhost|\*)\]?[:#]${PORT}(?::${IPV4}:\d{1,5})?(?:/(?:tcp|udp|sctp))?`,
  String.raw`(?<address>${IPV6})[:#]${PORT}(?!:\w)`,
  // Python's and Erlang's tuples
  String.raw`\(?["'](?<address>${LITERAL}|)["'], ?${PORT}(?:(?:, \d+, \d+)?\))?`,
  String.raw`["']?(?<address>${LITERAL})["']?(?:, ?| )(?:on |at )?["']?${PORT_WORD}${PORT}`,
  String.raw`${PORT_WORD}${PORT} on (?:address |host )?(?<address>${LITERAL})`,
  // Without the word before it, `name:12` is more often a source file and its line.
  String.raw`(?<=(?:\b(?:tcp|udp|sctp)[46]?|\bto|\bon|\baddress) ["'[]?|://)(?<address>[a-z][\w.-]{0,252})(?<!\.(?:go|rs|py|rb|js|cc?|cpp|java))(?:/${IPV4})?:${PORT}`,
  String.raw`(?<=^|[\s=([>]|[\s=:([]["']|://|tcp|udp):${PORT}(?!:\d)`,
  `${PORT_WORD}${PORT}`,
  String.raw`\b(?:tcp|udp|sctp)[46]?[/:]${PORT}`,
  String.raw`(?<![\w.:/])${PORT}/(?:tcp|udp|sctp)\b`,
  String.raw`(?<=(?:\b(?:bind|listen)(?:ing)? (?:to|on)|\bin use:) \[?)${PORT}(?!:\d)`,
  // Tomcat names a connector after its port.
  String.raw`(?<=\b(?:https?|ajp)-[a-z\d-]{3,20}-|HTTP/1\.1-)${PORT}`,
].map((form) => new RegExp(form, 'gi'));

function addressOf(text: string | undefined): string | undefined {
  return !text || text === '*' ? undefined : normalizeAddress(text);
}

/** Every port in a short text, from left to right. Clock times and line numbers are not ports. */
export function findEndpoints(text: string): Endpoint[] {
  const found: Endpoint[] = [];
  for (const form of FORMS) {
    form.lastIndex = 0;
    for (let match; (match = form.exec(text));) {
      const [start, end] = [match.index, form.lastIndex];
      const [address, port] = [addressOf(match.groups!.address), Number(match.groups!.port)];
      if (address?.includes(':') && !ipaddr.IPv6.isValid(address)) continue;
      if (!found.some((other) => other.start < end && start < other.end)) found.push({ address, port, start, end });
    }
  }
  return found.sort((a, b) => a.start - b.start);
}

const ADDRESS_ALONE = new RegExp(
  String.raw`\b(?:address|addr|for|to|on)[ =]["']?(${BRACKETED}|${IPV4}|(?=[\da-f]{0,4}::)${IPV6})`,
  'i',
);

/** The address of an error that gives no port, as PostgreSQL's and dnsmasq's do. */
export function findAddress(text: string): string | undefined {
  const address = addressOf(ADDRESS_ALONE.exec(text)?.[1]?.replace(/(?<=\w):$/, ''));
  return address && ipaddr.isValid(address) ? address : undefined;
}
