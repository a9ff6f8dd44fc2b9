import { probeTargets, type ProbeTarget } from '@/lib/agent/probing/probe-targets';
import { replyShape } from '@/lib/agent/probing/reply-shape';
import type { Component } from '@/lib/catalog/component';
import { normalizeAddress } from '@/lib/model/address';
import type { Probe } from '@/lib/model/socket-table';
import type { TableInput } from './sockets';

type Result = Omit<Probe, 'address' | 'port' | 'path'>;

const MAX_BYTES = 16 * 1024;
/** By the client and its exit code. */
const ERRORS: Record<string, string> = {
  'curl 1': 'not-http',
  'curl 7': 'refused',
  'curl 8': 'not-http',
  'curl 28': 'timeout',
  'curl 35': 'tls',
  'nc 143': 'timeout',
};

/** Undefined if the body has not all come. */
function bodyOf(headers: string, rest: Buffer, closed: boolean): string | undefined {
  if (!/^transfer-encoding: *chunked/im.test(headers)) {
    const length = Number(/^content-length: *(\d+)/im.exec(headers)?.[1] ?? (closed ? rest.length : Infinity));
    return rest.length >= length ? rest.toString('utf8', 0, length) : undefined;
  }
  const chunks = [];
  for (let at = 0; ;) {
    const start = rest.indexOf('\n', at) + 1;
    const size = start ? parseInt(rest.toString('latin1', at, start), 16) : NaN;
    if (size === 0) return Buffer.concat(chunks).toString();
    if (!(size > 0)) return undefined;
    chunks.push(rest.subarray(start, start + size));
    at = start + size + 2;
  }
}

/** `lines`: a raw reply, then the client and its exit code. Undefined if the failure may be the client's own. */
export function parseReply(lines: string[], expected?: string[]): Result | undefined {
  const exit = lines.at(-1)!;
  const text = lines.slice(0, -1).join('\n');
  const [head, code] = /^HTTP\/[\d.]+ (\d{3})[^]*?\n\r?\n/.exec(text) ?? [];
  const status = code ? Number(code) : undefined;
  const rest = Buffer.from(text.slice(head?.length));
  if (rest.length + exit.length > MAX_BYTES) return { status, error: status ? 'too-large' : 'not-http' };
  const body = head && bodyOf(head, rest, exit.endsWith(' 0'));
  if (body !== undefined) return { status, ...replyShape(status!, body, expected) };

  // BusyBox knows few ciphers, so its failure says nothing about the server.
  if (!/^(curl|nc) /.test(exit)) return undefined;
  if (exit === 'nc 1' && /refused|unreachable|assign requested/i.test(text)) return { error: 'refused' };
  if (ERRORS[exit]) return { status, error: ERRORS[exit] };
  if (exit === 'nc 0' && text && !head) return { error: 'not-http' };
  return /^curl (18|52|55|56)$|^nc 0$/.test(exit) || /reset/.test(text) ? { status, error: 'reset' } : undefined;
}

/** The replies to those probes that the agent would send. */
export function probesOf({ report, spec, catalog, unread }: TableInput, running: Set<Component>): Probe[] {
  const replies = new Map(
    Array.from(report.keyed('reply', 3), ([key, lines]) => [key.replace(/^\S+/, normalizeAddress), lines]),
  );
  function resultOf({ addresses, port, path, reply }: ProbeTarget): Probe | undefined {
    const results = addresses.flatMap((address) => {
      const lines = replies.get(`${address} ${port} ${path}`);
      const result = lines && parseReply(lines, reply?.text);
      return result ? { address, port, path, ...result } : [];
    });
    const answered = results.find(({ error }) => error !== 'refused');
    if (answered || results.length === addresses.length) return answered ?? results[0];
    return unread.note(
      'probes',
      'some health ports could not be asked: that takes curl, or for plain HTTP BusyBox or bash',
    );
  }
  const node = { listeners: spec.listeners, running, addresses: spec.addresses ?? [] };
  return probeTargets(node, catalog).flatMap((target) => resultOf(target) ?? []);
}
