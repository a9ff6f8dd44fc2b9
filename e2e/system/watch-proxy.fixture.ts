import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { request } from 'node:https';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import { onTestFinished } from 'vitest';
import type { ControlPlane } from '@/e2e/lab/control-plane';

/** Passes plain HTTP on to a real API server until the test ends. Unlike a TCP relay, it can tell requests apart. */
export async function startProxy(target: ControlPlane) {
  const proxy = {
    url: '',
    /** Without one, connections are dropped. */
    target: target as ControlPlane | undefined,
    /** Replaces the caller's. */
    token: undefined as string | undefined,
    requests: [] as { path: string; at: number; status?: number; retryAfter?: string }[],
    /** The next request whose path matches gets its headers, and then nothing. */
    stallNext: undefined as RegExp | undefined,
    dropConnections: () => server.closeAllConnections(),
  };
  const server = createServer((incoming, outgoing) => {
    if (!proxy.target) return void outgoing.destroy();
    const path = incoming.url!;
    const entry: (typeof proxy.requests)[number] = { path, at: performance.now() };
    proxy.requests.push(entry);
    const stalled = proxy.stallNext?.test(path);
    if (stalled) proxy.stallNext = undefined;
    const { host, ...headers } = incoming.headers;
    if (proxy.token) headers.authorization = `Bearer ${proxy.token}`;
    const upstream = request(proxy.target.server + path, { headers, ca: readFileSync(proxy.target.certificateFile) });
    upstream.on('error', () => outgoing.destroy()).end();
    upstream.on('response', (reply) => {
      Object.assign(entry, { status: reply.statusCode, retryAfter: reply.headers['retry-after'] });
      outgoing.writeHead(reply.statusCode!, reply.headers).flushHeaders();
      if (stalled) reply.destroy();
      else pipeline(reply, outgoing, () => {});
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  proxy.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  onTestFinished(() => server.close().closeAllConnections());
  return proxy;
}
