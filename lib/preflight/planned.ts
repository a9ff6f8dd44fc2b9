import type { Catalog } from '@/lib/catalog/catalog';
import { whyFixed } from '@/lib/catalog/fixed-ports';
import { podUses, serviceUses, type PodUse, type ServiceUse } from '@/lib/ledger/port-use';
import { qualifiedName } from '@/lib/model/names';
import type { Pod, PodPort, ServicePort } from '@/lib/model/objects';
import type { Manifest, ManifestPort } from '@/lib/model/preflight';
import type { Targets } from './targets';

/** A use of a port that a manifest would add to each of its nodes. `fixed` says why it cannot have another port. */
export type PlannedUse = (PodUse | ServiceUse) & { manifest: Manifest; claim: ManifestPort; fixed?: string };

/** A manifest, the uses that it would add, and the nodes that would get them. */
export type Plan = { manifest: Manifest; uses: PlannedUse[]; targets: Targets };

export const manifestName = (manifest: Manifest) => `${manifest.kind} ${qualifiedName(manifest)}`;

/** A port that is bound without being declared is like a probe's: the scheduler knows nothing of it. */
const podPortOf = ({ protocol, port, via, address }: ManifestPort) =>
  ({ protocol, port, via: via === 'bind' ? 'probe' : via, container: '', hostIP: address }) as PodPort;

const podOf = ({ kind, name, namespace = '', claims }: Manifest): Pod => ({
  namespace,
  name,
  workload: { kind, name },
  hostNetwork: claims.some(({ via }) => via !== 'host-port'),
  phase: 'Pending',
  terminating: false,
  ports: claims.map(podPortOf),
  containers: [],
});

/** Made from the Pod or Service that the manifest would become, exactly as a running one's uses are. */
export function plannedUses(manifest: Manifest, catalog: Catalog): PlannedUse[] {
  const { name, namespace = '', claims, placement } = manifest;
  const uses = placement
    ? podUses(podOf(manifest), catalog)
    : serviceUses({ namespace, name, dualStack: false, ports: claims as ServicePort[] });
  return uses.map((use, index) => {
    const claim = claims[index]!;
    const fixed = whyFixed(use, catalog.entryNamed(claim.component));
    return { ...use, address: claim.boundTo ?? use.address, manifest, claim, fixed };
  });
}

export const portNumbersOf = (manifests: Manifest[]) =>
  new Set(manifests.flatMap(({ claims }) => claims.map(({ port }) => port)));
