import type { Catalog } from '@/lib/catalog/catalog';
import type { Component } from '@/lib/catalog/component';
import { inRange, portKey, type Port, type PortRange } from '@/lib/model/port';
import type { Holders } from './holders';
import { compareSockets } from './listeners';
import { readConnections, type ConnectionRow } from './proc/net-tcp';

/** Longer than kubelet's longest wait before it restarts a container. */
const CRASH_LOOP_MS = 15 * 60_000;
/** How long the connections that a listener accepted stay in the table after it has closed. */
const REMNANT_MS = 130_000;
/** After reading the whole table, rest this many times as long as that took: half a percent of a core. */
const REST_FACTOR = 200;
const MAX_PER_PORT = 4;

type Situation = { running: Set<Component>; listeners: Port[]; ephemeral: PortRange; reserved: PortRange[] };

/** Connections whose source port a component needs and lacks. They block its bind, and no listing shows them. */
export class Outbound {
  private readonly ranAt = new Map<Component, number>();
  private readonly listenedAt = new Map<string, number>();
  private rows: ConnectionRow[] = [];
  private restUntil = 0;

  constructor(
    private readonly root: string,
    private readonly catalog: Catalog,
    private readonly holders: Holders,
  ) {}

  read(situation: Situation): ConnectionRow[] {
    const now = performance.now();
    const lacking = this.lackingPorts(situation, now);
    if (lacking.length > 0 && now >= this.restUntil) {
      const before = process.cpuUsage();
      this.rows = this.readRows(lacking, now);
      const { user, system } = process.cpuUsage(before);
      this.restUntil = now + ((user + system) / 1000) * REST_FACTOR;
    }
    const keys = new Set(lacking.map(portKey));
    this.rows = this.rows.filter((row) => keys.has(portKey(row)) && !this.holders.released(row.inode));
    return this.rows;
  }

  private lackingPorts({ running, listeners, ephemeral, reserved }: Situation, now: number): Port[] {
    for (const component of running) this.ranAt.set(component, now);
    for (const port of listeners) if (this.catalog.onPort(port).length > 0) this.listenedAt.set(portKey(port), now);
    const givenOut = ({ port }: Port) => inRange(port, ephemeral) && !reserved.some((range) => inRange(port, range));

    return this.catalog.components.flatMap((component) => {
      const ranLately = now - (this.ranAt.get(component) ?? -Infinity) < CRASH_LOOP_MS;
      // One that exits at once for want of its port may never be seen running.
      const mayBeCrashing = (port: Port) => component.expected === 'every-node' && givenOut(port);
      return component.ports.filter(
        (port) => !port.optional && this.listenedAt.get(portKey(port)) !== now && (ranLately || mayBeCrashing(port)),
      );
    });
  }

  private readRows(lacking: Port[], now: number): ConnectionRow[] {
    const byPort = new Map<string, ConnectionRow[]>();
    for (const protocol of ['tcp', 'udp'] as const) {
      const ports = lacking.filter((port) => port.protocol === protocol).map(({ port }) => port);
      if (ports.length === 0) continue;
      for (const row of readConnections(this.root, protocol, ports)) {
        // What is left of an accepted connection, such as a probe's, blocks no bind.
        if (row.inode === 0 && now - (this.listenedAt.get(portKey(row)) ?? -Infinity) < REMNANT_MS) continue;
        const rows = byPort.get(portKey(row)) ?? [];
        if (rows.length < MAX_PER_PORT) byPort.set(portKey(row), [...rows, row]);
      }
    }
    return [...byPort.values()].flat().sort(compareSockets);
  }
}
