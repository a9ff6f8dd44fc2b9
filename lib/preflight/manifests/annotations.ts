import { InputError } from '@/lib/model/input-error';
import { parsePortFilter, type Port, type PortFilter, type Protocol } from '@/lib/model/port';
import type { Raw } from '@/lib/objects/raw';
import { bindAddressOf, wordsOf, type Bind } from './bound-ports';

export const BINDS = 'portlight.dev/binds';
const ACCEPT = 'portlight.dev/accept';

const ENDPOINT = /^(?:(\[.+\]|[^:]*):)?(\d+)(?:\/(tcp|udp|sctp))?$/i;

const valueOf = (annotations: Raw, key: string) => String(annotations[key] ?? '').trim();

export function acceptedPorts(annotations: Raw, where: string): PortFilter | undefined {
  try {
    const filter = parsePortFilter(valueOf(annotations, ACCEPT));
    return filter.length ? filter : undefined;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`${where}: ${ACCEPT}: ${error.message}`);
  }
}

/** An address alone stands for all of the `known` ports, and a port without a protocol for each that it is known with. */
export function statedBinds(annotations: Raw, known: Port[], where: string): Bind[] {
  const stated = wordsOf(valueOf(annotations, BINDS)).map((word) => {
    const everyPort = bindAddressOf(word);
    if (everyPort) return { boundTo: everyPort };
    const [, host = '', digits, protocol] = ENDPOINT.exec(word) ?? [];
    const [boundTo, port] = [bindAddressOf(host), Number(digits)];
    if (boundTo && port >= 1 && port <= 65535)
      return { boundTo, port, protocol: protocol?.toLowerCase() as Protocol | undefined };
    throw new InputError(
      `${where}: ${BINDS}: "${word}" is not an address or port. Write 127.0.0.1, 127.0.0.1:5001, [::1]:53/udp or 8472/udp.`,
    );
  });
  return stated.flatMap(({ boundTo, port, protocol }): Bind[] => {
    if (port === undefined) {
      const rest = known.filter((each) => !stated.some((other) => other.port === each.port));
      return rest.map((each) => ({ protocol: each.protocol, port: each.port, boundTo }));
    }
    const protocols = protocol ? [protocol] : known.flatMap((each) => (each.port === port ? each.protocol : []));
    return (protocols.length ? protocols : ['tcp' as const]).map((each) => ({ protocol: each, port, boundTo }));
  });
}
