import { portKey, type Port } from '@/lib/model/port';
import type { Component } from './component';
import { COMPONENTS } from './components';

/** lsof cuts a name to 9 characters; the kernel, and so ss, to 15; netstat to 19 less the pid and a slash. */
const CUT_LENGTHS = [9, 11, 12, 13, 14, 15, 16, 17];

export class Catalog {
  private readonly byName = new Map<string, Component>();
  private readonly byPort = new Map<string, Component[]>();
  private readonly byProcess = new Map<string, Component>();

  constructor(readonly components: Component[] = COMPONENTS) {
    for (const component of components) {
      this.byName.set(component.name, component);
      for (const port of component.ports) this.byPort.set(portKey(port), [...this.onPort(port), component]);
      for (const name of component.processes) {
        for (const length of CUT_LENGTHS) this.byProcess.set(name.slice(0, length), component);
      }
    }
    // A whole name wins over another component's cut one.
    for (const component of components) for (const name of component.processes) this.byProcess.set(name, component);
  }

  named(name: string | undefined): Component | undefined {
    return name === undefined ? undefined : this.byName.get(name);
  }

  /** The components that use a port by default. */
  onPort(port: Port): Component[] {
    return this.byPort.get(portKey(port)) ?? [];
  }

  /** The component that a process belongs to, by its name, which may be cut short. */
  identify({ name }: { name: string }): Component | undefined {
    return this.byProcess.get(name);
  }
}
