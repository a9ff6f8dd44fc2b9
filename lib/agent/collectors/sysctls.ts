import { readSmall } from '@/lib/agent/read';
import { parseEphemeralRange, parseReservedPorts } from '@/lib/linux/proc/ip-local-ports';
import type { Collector } from './collector';

export const ephemeralRange: Collector<'ephemeralRange'> = (host) => () =>
  parseEphemeralRange(readSmall(`${host.root}/sys/net/ipv4/ip_local_port_range`));

export const reservedPorts: Collector<'reservedPorts'> = (host) => () =>
  parseReservedPorts(readSmall(`${host.root}/sys/net/ipv4/ip_local_reserved_ports`));
