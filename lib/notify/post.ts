import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { proxyFor } from '@/lib/kube/proxy-settings';
import { createAgent } from '@/lib/kube/transport';
import manifest from '@/package.json';

const TIMEOUT_MS = 10_000;
const MAX_RETRY_AFTER_MS = 3_600_000;
/** These fault the message itself. Any other status may pass, or be mended in the receiver's settings. */
const REFUSALS = [400, 413, 422];

/** Its message is logged and shown, so it holds no part of a URL or a key. */
export class DeliveryError extends Error {
  constructor(
    message: string,
    readonly advice: { status?: number; retryAfterMs?: number } = {},
  ) {
    super(message);
  }

  /** Sending the same again would be of no use. */
  get isRefusal() {
    return REFUSALS.includes(this.advice.status ?? 0);
  }
}

/** Retry-After holds seconds or a date. */
function retryAfterMs(header = ''): number | undefined {
  const wait = /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return wait > 0 ? Math.min(wait, MAX_RETRY_AFTER_MS) : undefined;
}

/** Slack names a cause in a word, such as `channel_is_archived`. Other bodies may quote the URL, and are not shown. */
async function causeIn(response: IncomingMessage, url: URL): Promise<string> {
  const [chunk = ''] = await response.take(1).toArray();
  const word = String(chunk).trim();
  return /^[a-z]+(_[a-z]+){1,5}$/.test(word) && !url.href.includes(word) ? ` (${word})` : '';
}

/** POSTs JSON through the proxy that the environment names, and follows no redirect. Rejects with a DeliveryError. */
export async function postJson(url: URL, value: unknown): Promise<void> {
  const body = Buffer.from(JSON.stringify(value));
  const headers = {
    'content-type': 'application/json',
    'content-length': body.length,
    'user-agent': `portlight/${manifest.version}`,
  };
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const agent = await createAgent({ server: url.href, proxy: proxyFor(url) });
  try {
    const request = (url.protocol === 'https:' ? https : http).request(url, { method: 'POST', headers, agent, signal });
    request.on('error', () => {}).end(body);
    const [response] = (await once(request, 'response', { signal })) as [IncomingMessage];
    const status = response.on('error', () => {}).statusCode!;
    if (status < 300) return;
    const answer = `it answered ${status} ${http.STATUS_CODES[status] ?? ''}`.trim();
    const cause = await causeIn(response, url).catch(() => '');
    throw new DeliveryError(answer + cause, { status, retryAfterMs: retryAfterMs(response.headers['retry-after']) });
  } catch (error) {
    if (error instanceof DeliveryError) throw error;
    if (signal.aborted) throw new DeliveryError(`it gave no answer within ${TIMEOUT_MS / 1000} s`);
    throw new DeliveryError(`the connection failed (${(error as NodeJS.ErrnoException).code ?? 'no cause given'})`);
  } finally {
    agent.destroy();
  }
}
