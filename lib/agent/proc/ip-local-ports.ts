import type { PortRange } from '@/lib/model/port';
import { readSmall } from './read';

export function readEphemeralRange(root: string): PortRange {
  const match = /^(\d+)\s+(\d+)\s*$/.exec(readSmall(`${root}/sys/net/ipv4/ip_local_port_range`));
  if (!match) throw new Error('ip_local_port_range is not two numbers');
  return { from: Number(match[1]), to: Number(match[2]) };
}

export function readReservedPorts(root: string): PortRange[] {
  const text = readSmall(`${root}/sys/net/ipv4/ip_local_reserved_ports`);
  return [...text.matchAll(/(\d+)(?:-(\d+))?/g)].map(([, from, to]) => ({
    from: Number(from),
    to: Number(to ?? from),
  }));
}
