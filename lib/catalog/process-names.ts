import type { Component } from './component';

/** lsof cuts a name to 9 characters; the kernel, and so ss, to 15; netstat to 19 less the pid and a slash. */
const CUT_LENGTHS = [9, 11, 12, 13, 14, 15, 16, 17];

/** Common programs outside the catalog whose cut name is also a component's. */
const LOOKALIKES = ['prometheus'];

export type ProcessName = { name: string; exe?: string };

/** Finds components by the names of their processes, whole or cut. */
export class ProcessNames {
  private readonly byProcess = new Map<string, Component>();
  /** Undefined where several programs share the cut name. */
  private readonly byCutName = new Map<string, Component | undefined>();

  constructor(components: Component[]) {
    for (const name of LOOKALIKES) this.addCutNames(name, undefined);
    for (const component of components) {
      for (const name of component.processes) {
        this.byProcess.set(name, component);
        this.addCutNames(name, component);
      }
    }
    for (const name of components.flatMap(({ commonNames = [] }) => commonNames)) this.byCutName.set(name, undefined);
  }

  /**
   * The name comes first, because an interpreter or a multi-call binary is the executable of many programs. The
   * executable completes a cut name and backs an unknown one.
   */
  find({ name, exe }: ProcessName): Component | undefined {
    const whole = this.byProcess.get(name);
    if (whole) return whole;
    const file = exe?.slice(exe.lastIndexOf('/') + 1).replace(/ \(deleted\)$/, '');
    if (file && file !== name && file.startsWith(name)) return this.byProcess.get(file) ?? this.byBuildName(file);
    // netstat shows the start of a rewritten command line: "nginx: master", "k3s server".
    return this.byCutName.get(name) ?? this.byProcess.get(name.split(/[: ]/, 1)[0]!) ?? this.byProcess.get(file ?? '');
  }

  /** A release's file often keeps its version or platform: kube-proxy-v1.34.3, node_exporter-linux-amd64. */
  private byBuildName(file: string): Component | undefined {
    return this.byProcess.get(file.replace(/[-_.](v?\d+\.\d|linux|amd64|arm64).*$/, ''));
  }

  private addCutNames(name: string, component: Component | undefined): void {
    for (const cut of CUT_LENGTHS.filter((length) => length < name.length).map((length) => name.slice(0, length))) {
      const contested = this.byCutName.has(cut) && this.byCutName.get(cut) !== component;
      this.byCutName.set(cut, contested ? undefined : component);
    }
  }
}
