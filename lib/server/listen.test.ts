import { createServer } from 'node:http';
import { networkInterfaces } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { listen } from './listen';

test(':: answers on IPv4, and on IPv6 where the machine has it', async () => {
  const server = createServer((_, response) => response.end('ok'));
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = new URL(await listen(server, '::', 0));
  const loopbacks = Object.values(networkInterfaces()).flatMap((all) => all.map(({ address }) => address));
  for (const host of loopbacks.includes('::1') ? ['127.0.0.1', '[::1]'] : ['127.0.0.1'])
    expect(await (await fetch(`http://${host}:${port}`)).text()).toBe('ok');
});
