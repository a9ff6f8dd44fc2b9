import type { Catalog } from '@/lib/catalog/catalog';
import { podUses, serviceUses, type PodUse, type ServiceUse } from '@/lib/ledger/port-use';
import { qualifiedName } from '@/lib/model/names';
import type { PodPort, ServicePort } from '@/lib/model/objects';
import type { Manifest } from '@/lib/model/preflight';

/** A use of a port that a manifest would add to each of its nodes. */
export type PlannedUse = (PodUse | ServiceUse) & { manifest: Manifest };

export const manifestName = (manifest: Manifest) => `${manifest.kind} ${qualifiedName(manifest)}`;

/** Made from the Pod or Service that the manifest would become, exactly as a running one's uses are. */
export function plannedUses(manifest: Manifest, catalog: Catalog): PlannedUse[] {
  const { kind, name, namespace = '', claims, placement } = manifest;
  const uses = placement
    ? podUses(
        {
          namespace,
          name,
          workload: { kind, name },
          hostNetwork: claims.some(({ via }) => via !== 'host-port'),
          phase: 'Pending',
          terminating: false,
          ports: claims.map(({ address, ...port }) => ({ ...port, container: '', hostIP: address }) as PodPort),
          containers: [],
        },
        catalog,
      )
    : serviceUses({ namespace, name, dualStack: false, ports: claims as ServicePort[] });
  return uses.map((use) => ({ ...use, manifest }));
}
