// Holds the sockets that its one argument describes (see stranger.ts), and prints `ready` once it does.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { isIPv6 } from 'node:net';

const { name, listen = [], connect, certificate } = JSON.parse(process.argv[2]);
// Newer releases of Node name the process after their main thread.
process.title = name;

async function bind({ port, address = '0.0.0.0', protocol, tls, status = 200, body = 'ok' }) {
  if (protocol === 'udp') return once(createSocket(isIPv6(address) ? 'udp6' : 'udp4').bind(port, address), 'listening');
  const { createServer } = await import(tls ? 'node:https' : 'node:http');
  const keys = tls ? { cert: readFileSync(certificate), key: readFileSync(certificate.replace(/crt$/, 'key')) } : {};
  const server = createServer(keys, (_request, response) => response.writeHead(status).end(body));
  // A connection that sends nothing must be able to stay.
  server.headersTimeout = server.requestTimeout = 0;
  return once(server.listen(port, address), 'listening');
}

await Promise.all(listen.map(bind));
if (connect) {
  const { createConnection } = await import('node:net');
  await once(createConnection({ host: connect.address, port: connect.port, localPort: connect.from }), 'connect');
}
setInterval(() => {}, 2 ** 30);
console.log('ready');
