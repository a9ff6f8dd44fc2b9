import { listsBoundSockets } from '@/lib/agent/collectors/bound';
import { NEEDS_HOST_PID, runningComponents } from '@/lib/agent/collectors/instances';
import { compareSockets } from '@/lib/agent/collectors/socket-tables';
import { capSize } from '@/lib/agent/size-cap';
import { UnreadParts } from '@/lib/agent/unread';
import type { Catalog } from '@/lib/catalog/catalog';
import type { Component } from '@/lib/catalog/component';
import { parseLocalhost } from '@/lib/linux/proc/hosts';
import { parseEphemeralRange, parseReservedPorts } from '@/lib/linux/proc/ip-local-ports';
import { parseLocalRoutes } from '@/lib/linux/proc/net-fib-trie';
import { parseIPv6Addresses } from '@/lib/linux/proc/net-if-inet6';
import { uniqueBy } from '@/lib/model/group-by';
import { partName } from '@/lib/model/part-name';
import { DEFAULT_EPHEMERAL_RANGE, inRange, portKey, type Port } from '@/lib/model/port';
import type { SocketTableSpec } from '@/lib/model/socket-table';
import { forwardingOf, tunnelsOf } from './network';
import { probesOf } from './probes';
import { ReportedProcesses } from './processes';
import type { ScanReport } from './report';
import { boundOf, connectionsFrom, listenersOf, type TableInput } from './sockets';

function sysctl(report: ScanReport, name: string): string {
  const text = report.one(name);
  if (text === undefined) throw new Error(`${name} could not be read`);
  return text;
}

function instancesOf({ processes, catalog, unread }: TableInput) {
  if (processes.hidden) unread.note('processes', NEEDS_HOST_PID);
  const isComponent = ({ name }: { name: string }) => catalog.identify({ name }) !== undefined;
  if (processes.others().some(isComponent))
    unread.note('processes', 'the script was made for another catalog: print it again with this one');
  return processes.named().filter((process) => isComponent(process) && catalog.identify(process));
}

/** Default ports on which nothing listens. A component that exits as soon as its bind fails may never be seen running. */
function lackingPorts({ catalog, spec }: TableInput, running: Set<Component>): Port[] {
  const { listeners, ephemeralRange = DEFAULT_EPHEMERAL_RANGE, reservedPorts = [] } = spec;
  const held = new Set(listeners.map(portKey));
  const isEphemeral = ({ port }: Port) =>
    inRange(port, ephemeralRange) && !reservedPorts.some((range) => inRange(port, range));
  const needed = catalog.components.flatMap((component) =>
    component.ports.filter(
      (port) => running.has(component) || (component.expected === 'every-node' && isEphemeral(port)),
    ),
  );
  return uniqueBy(
    needed.filter((port) => !port.optional && !held.has(portKey(port))),
    portKey,
  );
}

/** What an agent would publish after its first scan, from a report's raw facts. Throws if it has no socket table. */
export function tableOf(report: ScanReport, catalog: Catalog): SocketTableSpec {
  const spec: SocketTableSpec = { listeners: [] };
  const unread = new UnreadParts();
  const input = { report, processes: new ReportedProcesses(report), catalog, unread, spec };
  const collect = <Field extends keyof SocketTableSpec>(field: Field, read: () => SocketTableSpec[Field]) =>
    Object.assign(spec, { [field]: unread.attempt(partName(field), read) });

  // grep exits with 1 if no line matches.
  collect('localhost', () => parseLocalhost(report.output('hosts', 'reading /etc/hosts', ['0', '1']).join('\n')));
  collect('ephemeralRange', () => parseEphemeralRange(sysctl(report, 'ip_local_port_range')));
  collect('reservedPorts', () => parseReservedPorts(sysctl(report, 'ip_local_reserved_ports')));
  spec.listeners = listenersOf(input);
  spec.instances = instancesOf(input);
  const running = runningComponents(spec.instances, catalog);
  const lacking = lackingPorts(input, running);
  collect('outbound', () => connectionsFrom(lacking, input).sort(compareSockets));
  if (listsBoundSockets(report.one('osrelease') ?? '')) collect('bound', () => boundOf(input).sort(compareSockets));
  else if (lacking.length > 0)
    unread.note('bound', 'sockets that are bound without listening are listed only by Linux 6.8 and later');
  collect('forwarding', () => forwardingOf(input));
  collect('tunnels', () => tunnelsOf(input));
  const addresses = [...parseLocalRoutes(report.all('route')), ...parseIPv6Addresses(report.all('inet6'))];
  spec.addresses = [...new Set(addresses)].filter((address) => !address.startsWith('fe80:')).sort();
  collect('probes', () => probesOf(input, running));

  const capped = capSize({ ...spec, unread: unread.list() });
  capped.listeners.sort(compareSockets);
  return capped;
}
