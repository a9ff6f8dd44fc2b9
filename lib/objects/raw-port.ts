import { PROTOCOLS, type Port } from '@/lib/model/port';
import { integer, text } from './raw';

/** A port as Kubernetes declares it: TCP unless it says otherwise, and 0 for "none". */
export function declaredPort(number: unknown, protocolName?: unknown): Port | undefined {
  const port = integer(number);
  const name = text(protocolName)?.toLowerCase() ?? 'tcp';
  const protocol = PROTOCOLS.find((known) => known === name);
  return protocol && port !== undefined && port >= 1 && port <= 65535 ? { protocol, port } : undefined;
}
