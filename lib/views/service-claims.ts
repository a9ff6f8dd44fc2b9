import { qualifiedName } from '@/lib/model/names';
import type { Service, ServicePort } from '@/lib/model/objects';

export type ServiceClaim = ServicePort & { service: string };

export const serviceClaims = (services: Service[]): ServiceClaim[] =>
  services.flatMap((service) => service.ports.map((port) => ({ ...port, service: qualifiedName(service) })));

/** Those that take their port on every node. */
export const nodePortClaims = (services: Service[]) =>
  serviceClaims(services).filter(({ via }) => via !== 'external-ip');
