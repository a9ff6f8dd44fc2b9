import { qualifiedName } from '@/lib/model/names';
import type { Service, ServicePort } from '@/lib/model/objects';

export type NamedServicePort = ServicePort & { service: string };

export const servicePortsOf = (services: Service[]): NamedServicePort[] =>
  services.flatMap((service) => service.ports.map((port) => ({ ...port, service: qualifiedName(service) })));

/** The Service ports that are taken on every node. */
export const nodePortsOf = (services: Service[]) => servicePortsOf(services).filter(({ via }) => via !== 'external-ip');
