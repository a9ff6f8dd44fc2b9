import type { Fault } from '@/lib/config/yaml-file';
import type { CatalogEntry } from './catalog-file-schema';
import type { Component } from './component';
import { COMPONENTS } from './components';

function override(base: Component | undefined, { singleton, expected, disabled, ...given }: CatalogEntry): Component {
  // Whoever describes a program wants it judged, whether or not the built-in catalog knows its name.
  const inherited = base?.nameOnly ? { ...base, nameOnly: false, processes: [given.name, ...base.processes] } : base;
  const component: Component = { processes: [given.name], ports: [], ...inherited, ...given };
  if (singleton !== undefined) component.singleton = singleton === true ? 'process' : singleton || undefined;
  if (expected !== undefined) component.expected = expected || undefined;
  // A built-in probe goes with the port that it was on.
  if (!given.probes && base?.probes) component.probes = base.probes.filter(({ port }) => hasTcp(component, port));
  return component;
}

const hasTcp = ({ ports }: Component, wanted: number) =>
  ports.some(({ protocol, port }) => protocol === 'tcp' && port === wanted);

/** Lays a file's entries over the built-in components. */
export function applyOverrides(entries: CatalogEntry[]): { components: Component[]; faults: Fault[] } {
  const components = new Map(COMPONENTS.map((component) => [component.name, component]));
  const known = new Set([...components.keys(), ...entries.map(({ name }) => name)]);
  const seen = new Set<string>();
  const faults: Fault[] = [];

  for (const [index, entry] of entries.entries()) {
    const fault = (message: string, ...path: PropertyKey[]) =>
      faults.push({ path: ['components', index, ...path], message });
    const base = components.get(entry.name);
    const component = override(base, entry);
    if (seen.has(entry.name)) fault(`${entry.name} is listed twice`, 'name');
    else if (entry.disabled && !base) fault(`there is no built-in ${entry.name} to disable`, 'name');
    seen.add(entry.name);
    entry.probes?.forEach(({ port }, at) => {
      if (!hasTcp(component, port)) fault(`${port} is not among the TCP ports of ${entry.name}`, 'probes', at, 'port');
    });
    for (const field of ['embeds', 'replaces'] as const) {
      entry[field]?.forEach((name, at) => known.has(name) || fault(`no component is named ${name}`, field, at));
    }
    // Last in the list, so that the file's process names win over built-in ones.
    components.delete(entry.name);
    if (!entry.disabled) components.set(entry.name, component);
  }
  return { components: [...components.values()], faults };
}
