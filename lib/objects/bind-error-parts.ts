import type { BindError } from '@/lib/model/bind-error';
import type { Protocol } from '@/lib/model/port';
import { findAddress, findEndpoints, type Endpoint } from './bind-error-endpoints';
import { messageOf, protocolIn, type Span } from './bind-error-message';
import { ANOTHER_PARTY, CALL, CAUSE, causeOf, FAILURE, inWords, NOT_A_SOCKET, OTHER_CAUSE } from './bind-error-phrases';

/** As much of a failed bind as one line gives. It has a port, a cause or both. */
export type BindParts = Pick<BindError, 'cause' | 'message'> & {
  protocol?: Protocol;
  address?: string;
  port?: number;
  /** Why it says nothing about who holds a port. */
  setAside?: string;
  /** The text around the error, for working out who logged it. It may hold secrets. */
  context: string;
};

// Patterns run only on a window around the first few causes, so a line of any length costs one scan.
const BEFORE = 400;
const AFTER = 200;
const MAX_CAUSES = 8;

/** What may stand between a cause and a port that follows it, as in Ruby's `in use - bind(2) for`. */
const LEADS_TO_PORT = /^(?:: [a-z ]{10,32})?(?: - bind\(2\))?[\s:)/'"<-]*(?:null>?|(?:for|on|at) )?[\s['"/]*$/i;
const A_PEER = /\b(?:from|client|peer|remote|upstream|backend|target)[\s:="'[]{1,3}$/i;
const OUTBOUND = /\bdial (?:tcp|udp)[46]? \S+ \w+: $|\bconnect(?:\(\))?(?: to \S+)?:? (?:failed)?[ (:]*$/;
const NAMES_PORT = /\b(?:ports?|address|socket|connection)(?: failed:)? $/i;
const NOT_A_STATEMENT = /\b(?:if|whether|not|no|check(?:ing)?|ensure|provided)\b[^.:;]{0,40}$/i;

const unescape = (text: string) => text.replace(/\\+(?=["/])/g, '');
const spanOf = (match: RegExpExecArray | null): Span | undefined =>
  match ? { start: match.index, end: match.index + match[0].length } : undefined;

function endpointFor(text: string, cause: Span): Endpoint | undefined {
  const leadIn = ({ start }: Endpoint) => text.slice(Math.max(0, start - 24), start);
  const endpoints = findEndpoints(text).filter((endpoint) => !A_PEER.test(leadIn(endpoint)));
  const before = endpoints.findLast(({ end }) => end <= cause.start);
  const after = endpoints.find(({ start }) => start >= cause.end);
  const isAdjacent = after && LEADS_TO_PORT.test(text.slice(cause.end, after.start));
  return isAdjacent && (!before || cause.start - before.end > 10) ? after : (before ?? after);
}

function withCause(line: string, match: RegExpExecArray, from: number): BindParts | undefined {
  const before = unescape(line.slice(Math.max(from, match.index - BEFORE), match.index));
  // nginx puts the cause's text, in any language, after its number.
  const detail = match[0].endsWith(':')
    ? /^ [^()]{1,60}\)/.exec(line.slice(CAUSE.lastIndex, CAUSE.lastIndex + 64))
    : null;
  const words = match[0] + (detail?.[0] ?? '');
  const end = match.index + words.length;
  const text = before + words + unescape(line.slice(end, end + AFTER));
  const span = { start: before.length, end: before.length + words.length };
  const { cause, fromSystem } = causeOf(match);
  const endpoint = endpointFor(text, span);
  if (endpoint && endpoint.port > 65535) return undefined;

  const clause = text.slice(0, Math.max(span.end, endpoint?.end ?? 0) + 12);
  if (!fromSystem) {
    const followsPort =
      endpoint && endpoint.end <= span.start && /^["')\]]*(?: \(\w+\))? $/.test(before.slice(endpoint.end));
    const isAboutPort = endpoint
      ? followsPort || NAMES_PORT.test(before)
      : /\bport $/i.test(before) && words.includes('already');
    if (!isAboutPort || NOT_A_STATEMENT.test(before)) return undefined;
  } else if (cause !== 'address-in-use') {
    const isBind = CALL.test(clause) || FAILURE.test(endpoint ? clause : text);
    if (!isBind || NOT_A_SOCKET.test(clause) || (!endpoint && !/\bbind\b|Bind/.test(text))) return undefined;
  } else if (/\bunix\b(?!\.)|\.sock(?:et)?\b(?![.(])/i.test(endpoint ? before.slice(endpoint.end) : text))
    return undefined;

  const parts = {
    protocol: protocolIn(clause),
    address: endpoint ? endpoint.address : findAddress(before),
    port: endpoint?.port,
  };
  const dialed = OUTBOUND.test(before) || /^(?:: | \()connect\b/.test(text.slice(span.end));
  // Spreading `parts` would slow down a log that is full of errors.
  return {
    protocol: parts.protocol,
    address: parts.address,
    port: parts.port,
    cause,
    message: messageOf(text, endpoint ? [endpoint, span] : [span], parts, inWords(words, cause)),
    setAside: dialed ? 'it is about an outbound connection, which found no free source port' : undefined,
    context: text,
  };
}

function withoutCause(line: string): BindParts | undefined {
  const at = line.search(/bind|listen|open/i);
  if (at < 0) return undefined;
  const text = unescape(line.slice(Math.max(0, at - BEFORE), at + BEFORE));
  const failure = spanOf(FAILURE.exec(text));
  // In `ERROR listening on :80`, the first word may be only the level at which all of the program's output is logged.
  if (!failure || NOT_A_SOCKET.test(text) || /^ERROR (?:[Ll]isten|[Bb]ind)ing/.test(text.slice(failure.start)))
    return undefined;
  const near = findEndpoints(text).filter(({ start, end }) => start - failure.end <= 48 && failure.start - end <= 4);
  const endpoint = near[0];
  if (!endpoint || endpoint.port > 65535 || ANOTHER_PARTY.test(text.slice(failure.end, endpoint.start)))
    return undefined;
  const parts = { protocol: protocolIn(text), address: endpoint.address, port: endpoint.port };
  return {
    ...parts,
    cause: 'unknown',
    message: messageOf(text, [failure, endpoint], parts),
    setAside: OTHER_CAUSE.test(text.slice(failure.start))
      ? 'its cause is neither a port in use, a missing address nor a missing privilege'
      : undefined,
    context: text,
  };
}

/** Finds failed binds by their parts: a cause, a failure to bind, and an address or port. */
export function findBindParts(line: string): BindParts[] {
  const found: BindParts[] = [];
  CAUSE.lastIndex = 0;
  for (let tries = 0, from = 0, match; tries < MAX_CAUSES && (match = CAUSE.exec(line)); tries++) {
    const parts = withCause(line, match, from);
    if (!parts) continue;
    from = CAUSE.lastIndex;
    // A line often gives its cause twice, as a code and in words.
    const isRepeat = ({ port, protocol, address }: BindParts) =>
      parts.port === undefined ||
      (port === parts.port &&
        (parts.protocol ?? protocol) === protocol &&
        (!parts.address || !address || parts.address === address));
    if (!found.some(isRepeat)) found.push(parts);
  }
  if (found.length) return found.length > 1 ? found.filter(({ port }) => port !== undefined) : found;
  const causeless = withoutCause(line);
  return causeless ? [causeless] : [];
}
