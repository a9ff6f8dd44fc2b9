import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { probe } from './probe';
import { Prober } from './prober';

async function target(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { addresses: ['127.0.0.1'], port: server.address().port, path: '/healthz' };
}
const answering = (handler) => target(createHttpServer((request, response) => handler(response, request)));
const sending = (bytes) =>
  target(createServer((socket) => socket.on('error', () => {}).once('data', () => socket.end(bytes))));
async function outcome(to, timeoutMs = 30_000) {
  const { address, port, path, ...rest } = await probe(to, timeoutMs);
  return rest;
}

test.each([
  ['ok\n', { text: 'ok' }],
  ['', { text: '' }],
  ['up since 2026-03-02T09:30:00Z, code 200', { text: 'up since #, code 200' }],
  [
    '{"lastUpdated":"09:30","healthy":true,"a\\ud800":1}',
    { keys: ['healthy', 'lastUpdated'], flags: { healthy: true } },
  ],
  ['<html>\n<body>', {}],
  ['nul\0', {}],
  ['x'.repeat(200), {}],
])('the stable shape of %j', async (body, shape) => {
  expect(await outcome(await answering((response) => response.end(body)))).toEqual({ status: 200, ...shape });
});

test('a redirect is reported, not followed', async () => {
  const paths = [];
  const to = await answering(
    (response, { url }) => paths.push(url) && response.writeHead(302, { location: '/b' }).end(),
  );
  expect(await outcome(to)).toEqual({ status: 302, text: '' });
  expect(paths).toEqual(['/healthz']);
});

test('a port that hangs, before or within its reply, times out', async () => {
  expect(await outcome(await answering(() => {}), 200)).toEqual({ error: 'timeout' });
  expect((await outcome(await answering((response) => response.write('o')), 200)).error).toBe('timeout');
});

test('an endless reply is cut off', async () => {
  const pour = (response) => response.write('x'.repeat(4096), (error) => error || setImmediate(pour, response));
  expect(await outcome(await answering(pour))).toEqual({ status: 200, error: 'too-large' });
});

test('what is not an HTTP reply is named', async () => {
  expect(await outcome(await sending('SSH-2.0-OpenSSH\r\n'))).toEqual({ error: 'not-http' });
  expect(await outcome(await sending(''))).toEqual({ error: 'reset' });
  const upgrade = 'HTTP/1.1 101 Switching Protocols\r\nConnection: upgrade\r\nUpgrade: h2c\r\n\r\n';
  expect(await outcome(await sending(upgrade))).toEqual({ error: 'not-http' });
  expect(await outcome({ ...(await answering((response) => response.end())), tls: true })).toEqual({ error: 'tls' });
});

test('a probe that begins to hang keeps its last result, and is not sent twice', async () => {
  let requests = 0;
  const to = await answering((response) => ++requests === 1 && response.end('ok'));
  const prober = new Prober();
  const first = await prober.results([to]);
  expect(await prober.results([to])).toEqual(first);
  await prober.results([to]);
  expect(requests).toBeLessThanOrEqual(2);
});
