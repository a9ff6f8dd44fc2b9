import { normalizeAddress } from '@/lib/model/address';
import type { Service, ServicePort } from '@/lib/model/objects';
import type { Port } from '@/lib/model/port';
import { list, metadataOf, record, records, text } from './raw';
import { declaredPort } from './raw-port';

const taken = (port: Port | undefined, how: Omit<ServicePort, keyof Port>): ServicePort[] =>
  port ? [{ ...port, ...how }] : [];

/** Undefined for a Service that takes no port on nodes. */
export function trimService(raw: unknown): Service | undefined {
  const metadata = metadataOf(raw);
  const spec = record(record(raw).spec);
  const declared = records(spec.ports);
  const externalIPs = list(spec.externalIPs).flatMap((address) => text(address) ?? []);
  const ports = [
    ...declared.flatMap(({ nodePort, protocol }) => taken(declaredPort(nodePort, protocol), { via: 'node-port' })),
    ...taken(declaredPort(spec.healthCheckNodePort), { via: 'health-check' }),
    ...externalIPs
      .map(normalizeAddress)
      .flatMap((address) =>
        declared.flatMap(({ port, protocol }) => taken(declaredPort(port, protocol), { via: 'external-ip', address })),
      ),
  ];
  const name = text(metadata.name);
  if (!name || ports.length === 0) return undefined;
  return {
    namespace: text(metadata.namespace) ?? 'default',
    name,
    dualStack: list(spec.ipFamilies).length > 1 || list(spec.clusterIPs).length > 1,
    ports,
  };
}
