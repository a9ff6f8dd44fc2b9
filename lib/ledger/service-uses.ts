import { groupBy } from '@/lib/model/group-by';
import { compareText } from '@/lib/model/compare-text';
import { qualifiedName } from '@/lib/model/names';
import type { Service } from '@/lib/model/objects';
import { once } from '@/lib/model/once';
import { comparePorts, inRange, type Port, type PortRange } from '@/lib/model/port';
import { serviceUses, type ServiceUse } from './port-use';

/** The ports that Services take on nodes. Built once for each change of Services, and shared by every node's ledger. */
export class ServiceUses {
  readonly all: ServiceUse[];
  private readonly byNumber: Map<number, ServiceUse[]>;

  constructor(services: Service[]) {
    this.all = services
      .flatMap(serviceUses)
      .sort((a, b) => comparePorts(a, b) || compareText(qualifiedName(a.service), qualifiedName(b.service)));
    this.byNumber = groupBy(this.all, ({ port }) => port);
  }

  on({ protocol, port }: Port): ServiceUse[] {
    return this.byNumber.get(port)?.filter((use) => use.protocol === protocol) ?? [];
  }

  /** NodePorts and health-check node ports. A fleet has few distinct ranges, so each is searched once. */
  readonly nodePortsIn = once(
    (range: PortRange) => this.all.filter(({ via, port }) => via !== 'external-ip' && inRange(port, range)),
    ({ from, to }) => `${from}-${to}`,
  );
}

export const NO_SERVICES = new ServiceUses([]);
