import { portKey, type Port } from '@/lib/model/port';
import type { Component } from './component';
import { defaultPort } from './default-ports';

/** Clients of these protocols have no setting for the port, or none that is used in practice. */
const PROTOCOL_PORTS = new Map(
  Object.entries({
    DNS: ['tcp/53', 'udp/53'],
    DHCP: ['udp/67', 'udp/68', 'udp/546', 'udp/547'],
    TFTP: ['udp/69'],
    'The portmapper': ['tcp/111', 'udp/111'],
    NTP: ['udp/123'],
    BGP: ['tcp/179'],
    IPsec: ['udp/500', 'udp/4500'],
    BFD: ['udp/3784', 'udp/3785', 'udp/4784'],
    mDNS: ['udp/5353'],
  }).flatMap(([protocol, keys]) => keys.map((key) => [key, protocol])),
);

/** Why a program cannot be given another port, as a sentence. Undefined where it can. */
export function whyFixed(port: Port, component?: Component): string | undefined {
  const protocol = PROTOCOL_PORTS.get(portKey(port));
  if (protocol) return `${protocol} fixes port ${port.port}, so another port would not work.`;
  const isWellKnownAddress = defaultPort(component, port)?.scope === 'link-local' && port.port < 1024;
  return isWellKnownAddress
    ? `Clients of ${component!.name} expect port ${port.port}, so another port would not work.`
    : undefined;
}

export const areMovable = (ports: Port[]) => !ports.some((port) => whyFixed(port));

/** What a remedy may offer in place of these ports. */
export const anotherPort = (ports: Port[]) => (areMovable(ports) ? 'another port' : 'an address of its own');
