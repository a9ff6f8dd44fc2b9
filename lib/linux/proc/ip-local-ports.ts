import type { PortRange } from '@/lib/model/port';

/** /proc/sys/net/ipv4/ip_local_port_range */
export function parseEphemeralRange(text: string): PortRange {
  const match = /^(\d+)\s+(\d+)\s*$/.exec(text);
  if (!match) throw new Error('ip_local_port_range is not two numbers');
  return { from: Number(match[1]), to: Number(match[2]) };
}

/** /proc/sys/net/ipv4/ip_local_reserved_ports */
export const parseReservedPorts = (text: string): PortRange[] =>
  [...text.matchAll(/(\d+)(?:-(\d+))?/g)].map(([, from, to]) => ({ from: Number(from), to: Number(to ?? from) }));
