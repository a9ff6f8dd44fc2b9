import { servesServices } from '@/lib/catalog/behaviour/kube-proxy';
import type { Catalog } from '@/lib/catalog/catalog';
import { EVERY_ADDRESS } from '@/lib/ledger/bind-address';
import { ServiceUses } from '@/lib/ledger/service-uses';
import { groupBy } from '@/lib/model/group-by';
import { qualifiedName } from '@/lib/model/names';
import type { Service } from '@/lib/model/objects';
import { portKey } from '@/lib/model/port';
import type { AlikeNodes } from './alike-nodes';
import type { BoundPort } from './bound-ports';

/** By `portKey`, the ports that Services open on every node. */
export const openNodePorts = (services: Service[]): Map<string, BoundPort[]> =>
  groupBy(
    new ServiceUses(services).all
      .filter(({ via }) => via !== 'external-ip')
      .map(({ protocol, port, service }): BoundPort => {
        return {
          protocol,
          port,
          binding: { owner: qualifiedName(service), address: EVERY_ADDRESS, knownFrom: ['services'] },
        };
      }),
    portKey,
  );

/** Leaves out the sockets that kube-proxy holds for these Services, which it does or does not by its version. */
export function withoutProxySockets(group: AlikeNodes, nodePorts: Map<string, unknown>, catalog: Catalog): AlikeNodes {
  if (![...group.ports.keys()].some((key) => nodePorts.has(key))) return group;
  const isProxy = ({ binding: { owner, knownFrom } }: BoundPort) =>
    !knownFrom && (!owner || servesServices(catalog.named(owner)));
  const ports = [...group.ports].flatMap(([key, open]) => {
    const kept = nodePorts.has(key) ? open.filter((each) => !isProxy(each)) : open;
    return kept.length ? [[key, kept] as const] : [];
  });
  return { ...group, ports: new Map(ports) };
}
