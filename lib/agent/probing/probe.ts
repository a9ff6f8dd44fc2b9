import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { createSecureContext } from 'node:tls';
import { codeOf } from '@/lib/agent/read';
import type { Probe } from '@/lib/model/socket-table';
import type { ProbeTarget } from './probe-targets';
import { replyShape } from './reply-shape';

const TIMEOUT_MS = 2000;
const MAX_BYTES = 16 * 1024;

// Components sign their own certificates, and a probe sends nothing secret. One context serves every probe, and
// without authorities it spares the memory of the system's list.
const UNVERIFIED = { rejectUnauthorized: false, secureContext: createSecureContext({ ca: [] }) };
// Each probe has a connection of its own, as a kept one would hide a port that accepts no more. TLS sessions resume.
const PLAIN = new http.Agent({ keepAlive: false });
const SECURE = new https.Agent({ keepAlive: false, ...UNVERIFIED });

function causeOf(error: unknown): string {
  const code = codeOf(error) ?? '';
  if (['ECONNREFUSED', 'EADDRNOTAVAIL', 'ENETUNREACH', 'EHOSTUNREACH'].includes(code)) return 'refused';
  if (code === 'EPROTO' || /^ERR_(SSL|TLS)/.test(code)) return 'tls';
  if (code === 'HPE_HEADER_OVERFLOW') return 'too-large';
  return code.startsWith('HPE_') ? 'not-http' : 'reset';
}

async function ask(address: string, { port, path, tls, reply }: ProbeTarget, timeoutMs: number): Promise<Probe> {
  const probe: Probe = { address, port, path };
  const request = (tls ? https : http).get({
    host: address,
    port,
    path,
    agent: tls ? SECURE : PLAIN,
    headers: { 'user-agent': 'portlight-probe' },
  });
  let late = false;
  const timer = setTimeout(() => {
    late = true;
    request.destroy(new Error('timeout'));
  }, timeoutMs);
  // Once there is a response, its stream reports the error.
  request.on('error', () => {});
  // Node.js closes the connection without an error when the reply switches protocols.
  request.on('upgrade', (_, socket) => {
    socket.destroy();
    request.emit('error', { code: 'HPE_UPGRADE' });
  });
  try {
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    const status = (probe.status = response.statusCode!);
    let body = Buffer.alloc(0);
    for await (const chunk of response) {
      if (body.length + chunk.length > MAX_BYTES) return { ...probe, error: 'too-large' };
      body = Buffer.concat([body, chunk]);
    }
    return { ...probe, ...replyShape(status, body.toString(), reply?.text) };
  } catch (error) {
    return { ...probe, error: late ? 'timeout' : causeOf(error) };
  } finally {
    clearTimeout(timer);
    request.destroy();
  }
}

/** One GET, which follows no redirect and is capped in time and size. */
export async function probe(target: ProbeTarget, timeoutMs = TIMEOUT_MS): Promise<Probe> {
  let first: Probe | undefined;
  for (const address of target.addresses) {
    const result = await ask(address, target, timeoutMs);
    if (result.error !== 'refused') return result;
    first ??= result;
  }
  return first!;
}
