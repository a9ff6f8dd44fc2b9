import type { Owner } from '@/lib/model/node-view';
import { samePort, type Port } from '@/lib/model/port';
import type { Catalog } from './catalog';
import type { Component, ComponentPort } from './component';

export const defaultPort = (component: Component | undefined, port: Port): ComponentPort | undefined =>
  component?.ports.find((candidate) => samePort(candidate, port));

export const requiredPorts = (component: Component) => component.ports.filter(({ optional }) => !optional);

export const embeds = (host: Component | undefined, name: string) => host?.embeds?.includes(name) ?? false;
export const replaces = (other: Component | undefined, name: string) => other?.replaces?.includes(name) ?? false;
export const standsInFor = (other: Component | undefined, name: string) => embeds(other, name) || replaces(other, name);

const LSOF_NAME_LENGTH = 9;

/** lsof cuts both Prometheus and Debian's node exporter to `prometheu`, which then identifies neither. */
export const mayBeProcessOf = ({ name, component: known }: Owner, component: Component) =>
  known
    ? known === component.name
    : name.length === LSOF_NAME_LENGTH && component.processes.some((process) => process.startsWith(name));

export const RIGHT = { none: 0, optional: 1, full: 2 };

/** Whether a port is a component's by default (`full`), only where it is switched on (`optional`), or not at all. */
export function rightTo(port: Port, component: Component | undefined, catalog: Catalog): number {
  if (catalog.onPort(port).some(({ name }) => standsInFor(component, name))) return RIGHT.full;
  const listed = defaultPort(component, port);
  if (!listed) return RIGHT.none;
  return listed.optional ? RIGHT.optional : RIGHT.full;
}
