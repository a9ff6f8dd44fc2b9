import { formatEndpoint, normalizeAddress } from '@/lib/model/address';
import type { BindError } from '@/lib/model/bind-error';
import type { Protocol } from '@/lib/model/port';
import { ANY_CAUSE, CAUSES, SPEAKERS, WORDINGS } from './bind-error-wordings';
import { parseLogPrefix } from './log-prefix';

type Parsed = Omit<BindError, 'source' | 'count'>;
type Phrase = Pick<Parsed, 'protocol' | 'address' | 'port' | 'cause' | 'message' | 'program'>;

// Patterns run only on a window around the first few causes, so a line of any length costs one scan.
const BEFORE = 400;
const AFTER = 120;
const MOST_CAUSES = 4;

const CAUSE = new RegExp(ANY_CAUSE, 'gi');
const CAUSE_PATTERNS = Object.entries(CAUSES).map(
  ([cause, source]) => [cause as BindError['cause'], new RegExp(source, 'i')] as const,
);
const causeOf = (text: string) => CAUSE_PATTERNS.find(([, pattern]) => pattern.test(text))?.[0];
const addressOf = (text: string | undefined) => (!text || text === '*' ? '::' : normalizeAddress(text));

const LOOSE =
  /(?:\b|_)(?:bind|listen)[^]{0,60}?(?:(?<address>\[[\da-f:.]{2,45}\]|(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}|localhost|\*|::|(?<=[ "'=]))[:#]|\bport[ =:]{1,2})(?<port>\d{1,5})\b(?!\.\d)/i;
const NOT_A_BIND = /\b(?:dial|connect|open|mkdir|mount|unix)\b/i;
const SERVICE = /(?:(?:nodePort|externalIP) for |healthcheck "|service"?[=:] ?")([a-z\d-]{1,63}\/[a-z\d-]{1,63})/i;
/** Tags that name a launcher or a container, and not the program. */
const LAUNCHER = /^(?:(?:ba|da)?sh|env|docker|podman|hyperkube|cloud-init|.*\.sh|.*-wrapper|[\da-f]{12,64})$/;

function knownPhrase(text: string): Phrase | undefined {
  for (const { pattern, program, protocol = 'tcp', port } of WORDINGS) {
    const match = pattern.exec(text);
    const cause = match && causeOf(match[0]);
    if (!cause) continue;
    const found = match.groups!;
    return {
      protocol: (found.protocol?.toLowerCase() as Protocol | undefined) ?? protocol,
      address: addressOf(found.address),
      port: Number(found.port ?? port),
      cause,
      message: match[0],
      program,
    };
  }
}

/** Any other daemon: a bind, a port and a cause close together. The words between them are not kept. */
function loosePhrase(text: string, causeText: string): Phrase | undefined {
  const found = LOOSE.exec(text)?.groups;
  const cause = causeOf(causeText)!;
  if (!found || (cause !== 'address-in-use' && NOT_A_BIND.test(text))) return undefined;
  if (/^(?:is|was) /i.test(causeText)) return undefined;
  const [address, port] = [addressOf(found.address), Number(found.port)];
  const protocol = /\budp[46]?\b/i.test(text) ? 'udp' : 'tcp';
  return { protocol, address, port, cause, message: `bind ${formatEndpoint(address, port)}: ${causeText}` };
}

/** Reads a failed bind from a log line or an event's message. It keeps nothing of the line but the error's phrase. */
export function parseBindError(line: string): Parsed | undefined {
  CAUSE.lastIndex = 0;
  for (let tries = 0, cause; tries < MOST_CAUSES && (cause = CAUSE.exec(line)); tries++) {
    const text = line.slice(Math.max(0, cause.index - BEFORE), CAUSE.lastIndex + AFTER).replace(/\\+(?=["/])/g, '');
    const phrase = knownPhrase(text) ?? loosePhrase(text, cause[0]);
    if (!phrase || phrase.port > 65535) continue;

    const prefix = parseLogPrefix(line);
    const tag = prefix.program?.replace(/^microk8s\.daemon-/, '');
    const tagged = tag && !LAUNCHER.test(tag);
    // Spreading `phrase` would take a quarter of the time that a log of errors takes to read.
    const { protocol, address, port, message } = phrase;
    return {
      protocol,
      address,
      port,
      cause: phrase.cause,
      message,
      program: tagged ? tag : (phrase.program ?? SPEAKERS.find(([, says]) => says.test(text))?.[0]),
      pid: tagged ? prefix.pid : undefined,
      pod: prefix.pod ? { name: prefix.pod } : undefined,
      service: SERVICE.exec(text)?.[1],
      // kube-proxy logs this failure as well as emitting it, and only the reason tells it from a NodePort's.
      ...(/failed to start healthcheck/i.test(text) && { reason: 'FailedToStartServiceHealthcheck' }),
      lastAt: prefix.at,
    };
  }
}

/** The same for repeats of one error. */
export const bindErrorKey = ({ protocol, address, port, cause, source, program, pod, service, reason }: BindError) =>
  [protocol, address, port, cause, source, program, pod?.namespace, pod?.name, service, reason].join(' ');

/** Repeats become one, with a count. A program that restarts keeps its latest pid. */
export function mergeBindErrors(errors: BindError[]): BindError[] {
  const merged = new Map<string, BindError>();
  for (const error of errors) {
    const key = bindErrorKey(error);
    const earlier = merged.get(key);
    const outOfOrder = earlier && Date.parse(earlier.lastAt ?? '') > Date.parse(error.lastAt ?? '');
    merged.set(key, { ...(outOfOrder ? earlier : error), count: error.count + (earlier?.count ?? 0) });
  }
  return [...merged.values()];
}
