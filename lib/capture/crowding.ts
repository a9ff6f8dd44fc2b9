import { groupBy } from '@/lib/model/group-by';
import type { NodeView } from '@/lib/model/node-view';
import type { ServicePort } from '@/lib/model/objects';
import { portKey } from '@/lib/model/port';

/** Up to this many claims on a port cost no more than reading its sockets did. */
const FEW_CLAIMS = 4;

/**
 * The part of a node's diagnosis that grows faster than the input. On each port, every holder is compared with every
 * pod that declares the port, once more for each bind error, and every listener with every Service.
 */
export function crowdingOf({ listeners, outbound, pods, bindErrors }: NodeView, services: Map<string, ServicePort[]>) {
  const declared = groupBy(
    pods.flatMap(({ ports }) => ports),
    portKey,
  );
  const errors = groupBy(bindErrors, portKey);
  const sockets = groupBy([...listeners, ...outbound], portKey);
  let claims = 0;
  for (const port of new Set([...declared.keys(), ...errors.keys()])) {
    const [wanting, failing] = [declared.get(port)?.length ?? 0, errors.get(port)?.length ?? 0];
    const holders = sockets.get(port)?.reduce((sum, { owners }) => sum + (owners.length || 1), 0) ?? 1;
    if (wanting + failing > FEW_CLAIMS) claims += holders * (wanting + failing + wanting * failing);
  }
  const forwards = listeners.reduce((sum, listener) => sum + (services.get(portKey(listener))?.length ?? 0), 0);
  return { claims, forwards };
}
