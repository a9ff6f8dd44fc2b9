import { CELL_STYLES } from '@/components/status/styles';
import type { Cell } from '@/lib/model/matrix';
import { ownerName, qualifiedName } from '@/lib/model/names';
import type { JudgedProbe, NodeReport } from '@/lib/model/node-report';
import type { Listener } from '@/lib/model/node-view';
import { comparePorts, portKey, samePort, type Port } from '@/lib/model/port';

/** A pod, a Service or a rule that takes a port, with or without a socket. */
export type Declaration = {
  how: string;
  by: string;
  container?: string;
  address?: string;
  /** Of a hostPort or a rule: where the traffic goes, as far as the node's rules were read. */
  route?: string;
};

/** All that a node's report says of one port. */
export type PortEntry = Port & {
  key: string;
  cell?: Cell;
  listeners: Listener[];
  outbound: NodeReport['outbound'];
  bound: Listener[];
  probes: JudgedProbe[];
  declarations: Declaration[];
};

const HOW = {
  'host-port': 'hostPort',
  'container-port': 'containerPort',
  probe: 'Probe port',
  'node-port': 'NodePort',
  'health-check': 'Health-check node port',
  'external-ip': 'External IP',
};

const RULE = 'Rule';

/** In a line: `hostPort of Pod shop/web`, or for a rule its description alone. */
export const leadIn = ({ how }: Declaration) => (how === RULE ? '' : `${how} of `);

function routeOf(pod: string, port: Port, { forwards, forwarding }: Parts): string {
  const targets = forwards?.flatMap((rule) => (rule.pod === pod && samePort(rule, port) ? rule.to : []));
  if (targets?.length) return `forwarded to ${targets.join(', ')}`;
  return targets && !forwarding?.partial ? 'no rule forwards it' : 'its rule was not read';
}

export const hasFault = ({ cell }: PortEntry) => cell !== undefined && CELL_STYLES[cell.state].tone !== 'neutral';

type Parts = Pick<
  NodeReport,
  'cells' | 'listeners' | 'outbound' | 'probes' | 'pods' | 'servicePorts' | 'bound' | 'forwards' | 'forwarding'
>;

/** Ports with a fault first, then by number. */
export function portEntriesOf(parts: Parts): PortEntry[] {
  const { cells, listeners, outbound, probes, pods, servicePorts, bound = [], forwards } = parts;
  const entries = new Map<string, PortEntry>();
  const entryOf = ({ protocol, port }: Port) => {
    const key = portKey({ protocol, port });
    if (!entries.has(key))
      entries.set(key, { key, protocol, port, listeners: [], outbound: [], bound: [], probes: [], declarations: [] });
    return entries.get(key)!;
  };

  for (const cell of cells) entryOf(cell).cell = cell;
  for (const listener of listeners) entryOf(listener).listeners.push(listener);
  for (const socket of outbound) entryOf(socket).outbound.push(socket);
  for (const socket of bound) entryOf(socket).bound.push(socket);
  for (const probe of probes) entries.get(portKey({ protocol: 'tcp', port: probe.port }))?.probes.push(probe);
  for (const pod of pods) {
    for (const { via, container, hostIP, ...port } of pod.ports) {
      const entry = entryOf(port);
      const holdsIt = entry.listeners.some(({ owners }) =>
        owners.some((owner) => owner.pod && qualifiedName(owner.pod) === qualifiedName(pod)),
      );
      const route = via === 'host-port' ? routeOf(qualifiedName(pod), port, parts) : undefined;
      if (!holdsIt)
        entry.declarations.push({ how: HOW[via], by: `Pod ${qualifiedName(pod)}`, container, address: hostIP, route });
    }
  }
  for (const { rule, to, pod, address, lastPort, ...port } of forwards ?? []) {
    const route = `forwards ${lastPort ? `${port.port}–${lastPort} ` : ''}to ${to}`;
    if (!pod) entryOf(port).declarations.push({ how: RULE, by: rule.replace(/^a /, 'A '), address, route });
  }
  for (const { via, service, address, ...port } of servicePorts) {
    const entry = entryOf(port);
    entry.declarations.push({ how: HOW[via], by: `Service ${service}`, address });
    // A Service's port has a cell only if a socket or a pod uses that port too.
    entry.cell ??= { ...port, state: 'forwarded', owners: [service] };
  }
  return [...entries.values()].sort((a, b) => Number(hasFault(b)) - Number(hasFault(a)) || comparePorts(a, b));
}

/** Only declared or forwarded: there is no socket, and nothing is wrong with that. */
export const isOnlyDeclared = (entry: PortEntry) =>
  entry.declarations.length > 0 &&
  entry.listeners.length + entry.outbound.length + entry.bound.length === 0 &&
  !hasFault(entry);

/** Every word of the search is somewhere in the port, its addresses, its owners or its declarations. */
export function matchesSearch({ key, listeners, outbound, bound, declarations }: PortEntry, search: string): boolean {
  const sockets = [...listeners, ...outbound, ...bound].flatMap(({ address, kernel, device, owners }: Listener) => [
    address,
    device,
    kernel && 'kernel',
    ...owners.flatMap((owner) => [
      ownerName(owner),
      owner.name,
      owner.pid,
      owner.unit,
      owner.pod && qualifiedName(owner.pod),
    ]),
  ]);
  const text = [key, ...sockets, ...declarations.flatMap(Object.values)].filter(Boolean).join(' ').toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

/** Processes of known components that hold no listener, as a second kube-proxy does not. */
export function socketlessInstances({ instances, listeners }: Pick<NodeReport, 'instances' | 'listeners'>) {
  const holding = new Set(listeners.flatMap(({ owners }) => owners.map(({ pid }) => pid)));
  return instances.filter(({ pid }) => !holding.has(pid));
}
