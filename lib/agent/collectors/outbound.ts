import { endianness } from 'node:os';
import { SocketOwners } from '@/lib/agent/processes/socket-owners';
import { readSocketTables } from '@/lib/agent/read';
import type { Component, ComponentPort } from '@/lib/catalog/component';
import { parseConnections, type ConnectionRow } from '@/lib/linux/proc/net-tcp';
import { DEFAULT_EPHEMERAL_RANGE, inRange, portKey, samePort, type Port } from '@/lib/model/port';
import type { Collector, Scan } from './collector';
import { connectedUdp } from './connected-udp';
import { compareSockets } from './socket-tables';

/** Longer than kubelet's longest wait before it restarts a container. */
const CRASH_LOOP_MS = 15 * 60_000;
/** How long the connections that a listener accepted stay in the table after it has closed. */
const TIME_WAIT_MS = 130_000;
/** After reading the whole table, rest this many times as long as that took: half a percent of a core. */
const REST_FACTOR = 200;
const MAX_PER_PORT = 4;

/** Connections whose source port a component needs and lacks, and connected UDP sockets on fixed ports. They block a bind, and no listing shows them. */
export const outbound: Collector<'outbound'> = (host) => {
  const { root, catalog } = host;
  const owners = new SocketOwners(host);
  const readConnectedUdp = connectedUdp(root);
  const ranAt = new Map<Component, number>();
  const listenedAt = new Map<string, number>();
  let rows: ConnectionRow[] = [];
  let restUntil = 0;

  function lackingPorts({ running, spec }: Scan, now: number): Port[] {
    const { listeners, ephemeralRange = DEFAULT_EPHEMERAL_RANGE, reservedPorts = [] } = spec;
    for (const component of running) ranAt.set(component, now);
    for (const port of listeners) if (catalog.onPort(port).length > 0) listenedAt.set(portKey(port), now);
    const isEphemeral = ({ port }: Port) =>
      inRange(port, ephemeralRange) && !reservedPorts.some((range) => inRange(port, range));

    return catalog.components.flatMap((component) => {
      const ranLately = now - (ranAt.get(component) ?? -Infinity) < CRASH_LOOP_MS;
      // A component that exits as soon as its bind fails may never be seen running.
      const mayBeCrashing = (port: Port) => component.expected === 'every-node' && isEphemeral(port);
      // Only some releases of aws-node listen on 50051. Where one has, a connection can take the port while it restarts.
      const isNeeded = (port: ComponentPort) =>
        !port.optional || (component.expected && !port.kernel && isEphemeral(port) && listenedAt.has(portKey(port)));
      return component.ports.filter(
        (port) => isNeeded(port) && listenedAt.get(portKey(port)) !== now && (ranLately || mayBeCrashing(port)),
      );
    });
  }

  function readRows(lacking: Port[], now: number): ConnectionRow[] {
    const byPort = new Map<string, ConnectionRow[]>();
    for (const protocol of ['tcp', 'udp'] as const) {
      const ports = lacking.filter((port) => port.protocol === protocol).map(({ port }) => port);
      for (const lines of ports.length > 0 ? readSocketTables(root, protocol) : []) {
        for (const row of parseConnections(lines, protocol, ports, endianness())) {
          // What is left of an accepted connection, such as a probe's, blocks no bind.
          if (row.inode === 0 && now - (listenedAt.get(portKey(row)) ?? -Infinity) < TIME_WAIT_MS) continue;
          const onPort = byPort.get(portKey(row)) ?? [];
          if (onPort.length < MAX_PER_PORT) byPort.set(portKey(row), [...onPort, row]);
        }
      }
    }
    return [...byPort.values()].flat().sort(compareSockets);
  }

  return async (scan) => {
    const now = performance.now();
    const lacking = (scan.lacking = lackingPorts(scan, now));
    if (lacking.length > 0 && now >= restUntil) {
      const before = process.cpuUsage();
      rows = readRows(lacking, now);
      const { user, system } = process.cpuUsage(before);
      restUntil = now + ((user + system) / 1000) * REST_FACTOR;
    }
    const keys = new Set(lacking.map(portKey));
    rows = rows.filter((row) => keys.has(portKey(row)) && !owners.released(row.inode));
    const udp = scan.unread.reasonFor('udp') ? [] : readConnectedUdp(scan.spec);
    const others = udp.filter((row) => !rows.some((known) => samePort(known, row)) && !owners.released(row.inode));
    const all = [...rows, ...others].sort(compareSockets);
    await owners.update(new Set(all.map(({ inode }) => inode).filter(Boolean)));
    return all.map((row) => ({ ...row, inode: row.inode || undefined, owners: owners.describe(row.inode) }));
  };
};
