import type { Catalog } from '@/lib/catalog/catalog';
import { requiredPorts } from '@/lib/catalog/default-ports';
import { groupBy, uniqueBy } from '@/lib/model/group-by';
import { portKey } from '@/lib/model/port';
import type { Manifest, ManifestPort } from '@/lib/model/preflight';
import { longRunningContainers, podPortsOf } from '@/lib/objects/pod-ports';
import { records, type Raw } from '@/lib/objects/raw';
import { statedBinds } from './annotations';
import { boundPorts, type Bind } from './bound-ports';
import { programOf } from './program';
import { settingsOf, type ConfigMaps } from './settings';

export type PodContext = { catalog: Catalog; configMaps: ConfigMaps; annotations: Raw; where: string };

function declaredPorts(spec: Raw): ManifestPort[] {
  const ports = podPortsOf(spec);
  const listed = new Set(ports.filter(({ via }) => via !== 'probe').map(portKey));
  return ports
    .filter((port) => port.via !== 'probe' || !listed.has(portKey(port)))
    .map(({ protocol, port, via, hostIP }) => ({ protocol, port, via, address: hostIP }));
}

function bindsOf(container: Raw, spec: Raw, { catalog, configMaps }: PodContext): { bound: Bind[]; whole: boolean } {
  const { entry, args = [] } = programOf(container, catalog) ?? {};
  // A proxy or a collector listens wherever its own configuration says, and its entry only lists the usual ports.
  if (!entry || !(entry.images || requiredPorts(entry).length)) return { bound: [], whole: false };
  const program = { container, volumes: records(spec.volumes), args, configMap: entry.configMap };
  return boundPorts(entry, settingsOf(program, configMaps));
}

/** The ports that a pod declares, and on the host's network those that its programs bind, each with its address. */
export function portsOfPod(spec: Raw, context: PodContext): Pick<Manifest, 'claims' | 'declaredOnly'> {
  const declared = declaredPorts(spec);
  if (spec.hostNetwork !== true) return { claims: declared };
  const programs = longRunningContainers(spec).map((container) => bindsOf(container, spec, context));
  const bound = programs.flatMap((program) => program.bound);
  const known = groupBy(bound, portKey);
  const ports = uniqueBy([...declared, ...bound], portKey);
  const stated = groupBy(statedBinds(context.annotations, ports, context.where), portKey);
  const byPort = groupBy(declared, portKey);

  const claims = [...new Set([...byPort.keys(), ...known.keys(), ...stated.keys()])].flatMap((key): ManifestPort[] => {
    const binds = stated.get(key)?.map((bind) => ({ ...known.get(key)?.[0], ...bind })) ?? known.get(key);
    if (!binds) return byPort.get(key)!;
    const first = byPort.get(key)?.[0];
    // The scheduler goes by the declared address, whichever one the program binds.
    const address = first?.via === 'container-port' ? first.address : undefined;
    return uniqueBy(binds, ({ boundTo }) => boundTo).map((bind) => ({ ...bind, via: first?.via ?? 'bind', address }));
  });
  return { claims, declaredOnly: programs.some(({ whole }) => !whole) || undefined };
}
