import { formatEndpoint } from '@/lib/model/address';
import type { Protocol } from '@/lib/model/port';
import { CALL } from './bind-error-phrases';

/** Where a part of an error stands in its line. */
export type Span = { start: number; end: number };
type Target = { protocol?: Protocol; address?: string; port?: number };

/** Words that are safe to keep. Anything else between the parts of an error may be a secret. */
const PLAIN_WORDS =
  /\b(?:bind|listen(?:ing)?|(?:tcp|udp|sctp)[46]?|to|on|for|port|socket|address|failed|errno|is|was|\d{1,3})\b|[\s:,()[\]'"-]/gi;

export function protocolIn(text: string): Protocol | undefined {
  const named = [...text.matchAll(/(?<![a-z])(tcp|udp|sctp)(?![a-z])|(Datagram|\bdgram\b|\bbind E[A-Z]{5})/gi)].at(-1);
  // Node.js says `listen` of a TCP socket and `bind` of a UDP one.
  return named && ((named[1]?.toLowerCase() as Protocol | undefined) ?? 'udp');
}

/** The error in the program's own words where those hold nothing else, and otherwise rebuilt from its parts. */
export function messageOf(text: string, spans: Span[], { protocol, address, port }: Target, cause?: string) {
  const sorted = spans.toSorted((a, b) => a.start - b.start);
  const call = /\b(?:listen|bind)(?:\(\))?(?: (?:to|for|on|(?:tcp|udp|sctp)[46]?))? ?$/i.exec(
    text.slice(0, sorted[0]!.start),
  );
  const phrase = text.slice(call?.index ?? sorted[0]!.start, Math.max(...spans.map(({ end }) => end)));
  const between = sorted.slice(1).map(({ start }, index) => text.slice(sorted[index]!.end, start));
  const complete = CALL.test(phrase) && (protocolIn(phrase) ?? 'tcp') === (protocol ?? 'tcp');
  if (complete && !between.join(' ').replace(PLAIN_WORDS, '')) return /\([^)]*$/.test(phrase) ? `${phrase})` : phrase;
  const target = port === undefined ? address : address ? formatEndpoint(address, port) : `port ${port}`;
  return (
    ['cannot bind', protocol === 'tcp' ? '' : protocol, target].filter(Boolean).join(' ') + (cause ? `: ${cause}` : '')
  );
}
