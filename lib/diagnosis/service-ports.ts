import { qualifiedName } from '@/lib/model/names';
import type { Service, ServicePort } from '@/lib/model/objects';
import { comparePorts, inRange, type Port, type PortRange } from '@/lib/model/port';
import { addTo, compareText } from './grouping';

export type AllocatedPort = ServicePort & { service: Service };

/** The ports that Services take on every node. Built once for each change of Services, and shared by all nodes. */
export class ServicePorts {
  readonly healthChecks: AllocatedPort[];
  private readonly nodePorts: AllocatedPort[];
  private readonly byNumber = new Map<number, AllocatedPort[]>();
  private readonly byRange = new Map<string, AllocatedPort[]>();

  constructor(services: Service[]) {
    const all = services
      .flatMap((service) => service.ports.map((port) => ({ ...port, service })))
      .sort((a, b) => comparePorts(a, b) || compareText(qualifiedName(a.service), qualifiedName(b.service)));
    for (const allocated of all) addTo(this.byNumber, allocated.port, allocated);
    this.healthChecks = all.filter(({ via }) => via === 'health-check');
    this.nodePorts = all.filter(({ via }) => via !== 'external-ip');
  }

  get empty(): boolean {
    return this.byNumber.size === 0;
  }

  on({ protocol, port }: Port): AllocatedPort[] {
    return this.byNumber.get(port)?.filter((allocated) => allocated.protocol === protocol) ?? [];
  }

  /** NodePorts and health-check node ports. A fleet has few distinct ranges, so each is searched once. */
  nodePortsIn(range: PortRange): AllocatedPort[] {
    const key = `${range.from}-${range.to}`;
    const found = this.byRange.get(key) ?? this.nodePorts.filter(({ port }) => inRange(port, range));
    this.byRange.set(key, found);
    return found;
  }
}
