import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { describePortHolder } from '@/lib/agent/port-holder';
import { formatEndpoint, isWildcard } from '@/lib/model/address';
import { InputError, messageOf } from '@/lib/model/input-error';

/** Returns the URL at which this machine reaches the server. */
export async function listen(server: Server, host: string, port: number): Promise<string> {
  try {
    // Given no host, Node binds :: for both families, or 0.0.0.0 on a kernel without IPv6.
    await once(server.listen(port, host === '::' ? undefined : host), 'listening');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') {
      throw new InputError(`Cannot listen on ${formatEndpoint(host, port)}: ${messageOf(error)}`);
    }
    const holder = (await describePortHolder(port)) ?? 'another process';
    throw new InputError(
      `Port ${port} is held by ${holder}. Choose another with --port (npm start -- --port ${(port % 65535) + 1}).`,
    );
  }
  return `http://${formatEndpoint(isWildcard(host) ? '127.0.0.1' : host, (server.address() as AddressInfo).port)}`;
}
