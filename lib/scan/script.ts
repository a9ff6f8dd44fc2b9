import { readFileSync } from 'node:fs';
import { ASK_KERNEL } from '@/lib/agent/collectors/bound';
import { runningComponents } from '@/lib/agent/collectors/instances';
import { mayProbe } from '@/lib/agent/probing/probe-targets';
import type { Catalog } from '@/lib/catalog/catalog';
import type { Component } from '@/lib/catalog/component';

/** The kernel keeps this much of a process's name. */
const NAME_LENGTH = 15;

const quoted = (text: string) => `'${text.replaceAll("'", String.raw`'\''`)}'`;
/** The build copies the folder to the bundle's side. */
const part = (name: string) => readFileSync(new URL(`script/${name}`, import.meta.url), 'utf8').trimEnd();
const idOf = ({ name }: Component) => encodeURIComponent(name);

/** `process=component,embedded`, for each whole or cut name that identifies one. */
function names(catalog: Catalog): string[] {
  const all = catalog.components.flatMap(({ processes }) =>
    processes.flatMap((name) => [name, name.slice(0, NAME_LENGTH)]),
  );
  return [...new Set(all)].flatMap((name) => {
    const components = [...runningComponents([{ pid: 0, name }], catalog)];
    return components.length > 0 && !/[\s=\\]/.test(name) ? `${name}=${components.map(idOf).join()}` : [];
  });
}

/** The input of targets.awk. The agent's `mayProbe` decides whether a port is also probed when another program holds it. */
function probes(catalog: Catalog): string[] {
  return catalog.components.flatMap((component) =>
    (component.nameOnly ? [] : (component.probes ?? [])).flatMap(({ port, path, tls }) => {
      const asks = (running: Component[]) =>
        mayProbe({ protocol: 'tcp', port, address: '', owners: [] }, component, new Set(running), catalog);
      const when = asks([]) ? 'always' : asks([component]) ? 'running' : 'never';
      return /[|\\]/.test(path) ? [] : `|${port} ${tls ? 'https' : 'http'} ${path} ${idOf(component)} ${when}`;
    }),
  );
}

/** As /proc/net/tcp writes them. */
function ports({ components }: Catalog): string[] {
  const needed = components.flatMap(({ ports, nameOnly }) => ports.filter(({ optional }) => !optional && !nameOnly));
  return [...new Set(needed.map(({ port }) => port.toString(16).toUpperCase().padStart(4, '0')))];
}

/** The script that reads one host. It holds the catalog's names, ports and health paths. */
export function scanScript(catalog: Catalog): string {
  const settings = Object.entries({
    NAMES: names(catalog).join(' '),
    PROBES: probes(catalog).join(''),
    PORTS: ports(catalog).join(' '),
    ASK_KERNEL,
    SELECT: `\n${part('select.awk')}\n\n${part('targets.awk')}\n`,
  });
  const filled = {
    '@SETTINGS@': settings.map(([name, value]) => `${name}=${quoted(value)}`).join('\n'),
    '@PARTS@': ['programs.sh', 'proc.sh', 'probes.sh'].map(part).join('\n\n'),
  };
  return `${part('main.sh').replace(/@(SETTINGS|PARTS)@/g, (name) => filled[name as keyof typeof filled])}\n`;
}
