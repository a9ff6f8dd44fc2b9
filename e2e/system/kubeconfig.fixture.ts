import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { connect, createServer } from 'node:net';
import { onTestFinished } from 'vitest';
import { parse, stringify } from 'yaml';

/** The administrator's kubeconfig, with more fields in its cluster, or with another user. */
export function kubeconfigWith(plane, { cluster = {}, user = undefined }) {
  const path = plane.writeKubeconfig();
  const config = parse(readFileSync(path, 'utf8'));
  Object.assign(config.clusters[0].cluster, cluster);
  if (user) config.users[0].user = user;
  writeFileSync(path, stringify(config));
  return path;
}

export const pluginUser = (script, more = {}) => ({
  exec: {
    apiVersion: 'client.authentication.k8s.io/v1',
    interactiveMode: 'IfAvailable',
    command: 'sh',
    args: ['-c', script],
    ...more,
  },
});

export const printCredential = (status) =>
  `echo '{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":${JSON.stringify(status)}}'`;

function tunnel(client, port) {
  const upstream = connect(port, '127.0.0.1').on('error', () => client.destroy());
  client
    .on('error', () => upstream.destroy())
    .pipe(upstream)
    .pipe(client);
}

async function listening(server, targets) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { host: `127.0.0.1:${server.address().port}`, targets };
}

/** Both proxies note where each client asks to go, and lead all to one loopback port. This one wants `me:secret`. */
export function startHttpProxy(port) {
  const targets = [];
  const server = createHttpServer().on('connect', ({ url, headers }, client) => {
    if (headers['proxy-authorization'] !== `Basic ${btoa('me:secret')}`)
      return client.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
    targets.push(url);
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    tunnel(client, port);
  });
  return listening(server, targets);
}

export function startSocksProxy(port) {
  const targets = [];
  const server = createServer(async (client) => {
    await once(client, 'data');
    client.write(Buffer.from([5, 0]));
    const [request] = await once(client, 'data');
    targets.push(request.subarray(5, -2).toString());
    client.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    tunnel(client, port);
  });
  return listening(server, targets);
}
