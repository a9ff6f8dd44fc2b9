import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { pipeline, type Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import manifest from '@/package.json';
import type { KubeSettings } from './config';
import { Credentials } from './credentials';
import { failure, KubeError, proxyFailure, refusal } from './kube-error';

export { KubeError };

const TIMEOUT_MS = 30_000;

type Message = { body?: unknown; contentType?: string; accept?: string };

/** Requests over kept-alive connections. Every failure is a KubeError. */
export class KubeClient {
  readonly server: string;
  private readonly credentials: Credentials;
  private readonly timeoutMs: number;

  /** Throws an InputError if the settings lead to no cluster. */
  constructor(settings: KubeSettings) {
    this.credentials = new Credentials(settings);
    this.server = this.credentials.server;
    this.timeoutMs = settings.requestTimeoutMs ?? TIMEOUT_MS;
  }

  /** The reply's JSON. The timeout covers the whole exchange, the body included. */
  async request<T>(
    method: string,
    path: string,
    { timeoutMs = this.timeoutMs, signal, ...message }: Message & { timeoutMs?: number; signal?: AbortSignal } = {},
  ): Promise<T> {
    // AbortSignal.any would leak on Node 20 when the caller's signal is long-lived.
    const ending = new AbortController();
    const abort = () => ending.abort(new KubeError('The request was cancelled', { code: 'ABORT_ERR' }));
    const timer = setTimeout(() => ending.abort(this.timedOut(timeoutMs)), timeoutMs);
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    try {
      return JSON.parse(await text(await this.open(method, path, message, ending.signal))) as T;
    } catch (error) {
      throw failure(ending.signal.reason ?? error);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }
  }

  /** The body of a successful GET, for watches and logs. The caller's signal is its only deadline. */
  async stream(path: string, { signal, accept }: { signal: AbortSignal; accept?: string }): Promise<Readable> {
    try {
      return await this.open('GET', path, { accept }, signal);
    } catch (error) {
      throw failure(error);
    }
  }

  close() {
    this.credentials.close();
  }

  private timedOut(timeoutMs: number) {
    const plugin = this.credentials.runningPlugin;
    return plugin
      ? new KubeError(`The credential plugin ${plugin} is still running, and may be waiting at a prompt`, {
          code: 'CREDENTIALS',
        })
      : new KubeError(`No answer within ${timeoutMs / 1000} s`, { code: 'ETIMEDOUT' });
  }

  private async open(method: string, path: string, message: Message, signal: AbortSignal): Promise<Readable> {
    const sentAt = performance.now();
    let response = await this.send(method, path, message, signal);
    if (response.statusCode === 401) {
      response.destroy();
      this.credentials.rejected(sentAt);
      response = await this.send(method, path, message, signal);
    }
    // The pipeline passes an error on to the reader of its last stream.
    const body =
      response.headers['content-encoding'] === 'gzip' ? pipeline(response, createGunzip(), () => {}) : response;
    if (response.statusCode! >= 300) throw refusal(response, await text(body));
    return body;
  }

  private async send(method: string, path: string, message: Message, signal: AbortSignal): Promise<IncomingMessage> {
    const { body, contentType = 'application/json', accept = 'application/json' } = message;
    const { proxy, ...options } = await unlessAborted(this.credentials.requestOptions(), signal);
    const headers = {
      ...options.headers,
      accept,
      'accept-encoding': 'gzip',
      'user-agent': `portlight/${manifest.version}`,
      ...(body !== undefined && { 'content-type': contentType }),
    };
    const transport = this.server.startsWith('https:') ? https : http;
    const request = transport.request(this.server + path, { ...options, method, headers, signal });
    // Once there is a response, its stream reports the error.
    request.on('error', () => {});
    // The agent would otherwise pass the proxy's refusal off as the API server's.
    request.on('proxyConnect', ({ statusCode, statusText }: { statusCode: number; statusText: string }) => {
      if (statusCode !== 200) request.emit('error', proxyFailure(proxy!, `answered ${statusCode} ${statusText}`));
    });
    // With a string for a body, Node would encode the headers as UTF-8 a second time.
    request.end(body === undefined ? undefined : Buffer.from(serialize(body)));
    try {
      // A request that still waits for its proxy reports no abort of its own.
      return (await once(request, 'response', { signal }))[0];
    } catch (error) {
      request.destroy();
      const { code, syscall } = error as NodeJS.ErrnoException;
      const closedWhileIdle = request.reusedSocket && code === 'ECONNRESET';
      if (closedWhileIdle) return this.send(method, path, message, signal);
      if (proxy && (syscall === 'connect' || syscall === 'getaddrinfo' || error instanceof AggregateError))
        throw proxyFailure(proxy, `cannot be reached (${code})`);
      throw error;
    }
  }
}

/** A credential plugin may wait forever, as for a browser sign-in. */
function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Server-side apply reads JSON as YAML, which refuses or folds these characters. A process may have them in its name. */
const serialize = (body: unknown) =>
  JSON.stringify(body).replace(
    /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
