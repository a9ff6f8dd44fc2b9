import { isLoopback } from '@/lib/model/address';
import { samePort, type Port } from '@/lib/model/port';
import type { Component, ComponentPort } from './component';
import { COMPONENTS } from './components';
import { ProcessNames, type ProcessName } from './process-names';

/** Findings and the agent ask for components. Only the methods that speak of entries also give those that are `nameOnly`. */
export class Catalog {
  /** The components of which a node may run only one. */
  readonly singletons: Component[];
  private readonly byName = new Map<string, Component>();
  private readonly byPort = new Map<number, Component[]>();
  private readonly byProbePort = new Map<number, Component[]>();
  private readonly byCommonName = new Map<string, Component[]>();
  private readonly componentNames: ProcessNames;
  private readonly entryNames: ProcessNames;

  constructor(readonly components: Component[] = COMPONENTS) {
    const judged = components.filter(({ nameOnly }) => !nameOnly);
    this.singletons = judged.filter(({ singleton }) => singleton);
    this.componentNames = new ProcessNames(judged);
    this.entryNames = new ProcessNames(components);
    for (const entry of components) {
      this.byName.set(entry.name, entry);
      for (const { port } of entry.ports) addOnce(this.byPort, port, entry);
      for (const name of entry.commonNames ?? []) addOnce(this.byCommonName, name, entry);
    }
    for (const component of judged)
      for (const { port } of component.probes ?? []) addOnce(this.byProbePort, port, component);
  }

  named(name: string | undefined): Component | undefined {
    const entry = this.entryNamed(name);
    return entry?.nameOnly ? undefined : entry;
  }

  /** The components that use a port by default. */
  onPort(port: Port): Component[] {
    return this.entriesOn(port).filter(({ nameOnly }) => !nameOnly);
  }

  /** The components that have a health path on a TCP port. */
  probedOn(port: number): Component[] {
    return this.byProbePort.get(port) ?? [];
  }

  /** The component that a process belongs to. Its name may be cut short. */
  identify(process: ProcessName): Component | undefined {
    return this.componentNames.find(process);
  }

  entryNamed(name: string | undefined): Component | undefined {
    return name === undefined ? undefined : this.byName.get(name);
  }

  entriesOn(port: Port): Component[] {
    return this.byPort.get(port.port)?.filter(({ ports }) => ports.some((own) => samePort(own, port))) ?? [];
  }

  entryOfProcess(process: ProcessName): Component | undefined {
    return this.identify(process) ?? this.entryNames.find(process);
  }

  /** The entry behind a common process name, such as `agent`, where it listens just as that entry does. */
  entryOfListener(name: string, socket: Port & { address: string }): Component | undefined {
    const fits = (own: ComponentPort) =>
      samePort(own, socket) && (own.scope !== 'loopback' || isLoopback(socket.address));
    return this.byCommonName.get(name)?.find(({ ports }) => ports.some(fits));
  }

  /** From whatever registry, and with whatever tag. */
  entryOfImage(image: string): Component | undefined {
    const path = `/${image.replace(/@.*$/, '').replace(/:[^/]*$/, '')}`;
    return this.components.findLast(({ images }) => images?.some((end) => path.endsWith(`/${end}`)));
  }
}

function addOnce<Key>(index: Map<Key, Component[]>, key: Key, component: Component): void {
  index.set(key, [...new Set(index.get(key)).add(component)]);
}
