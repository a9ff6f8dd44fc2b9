import { isDeepStrictEqual } from 'node:util';
import type { Catalog } from '@/lib/catalog/catalog';
import type { NodeView, Sight } from '@/lib/model/node-view';
import { toTime } from '@/lib/model/primitives';
import { joinNodeView } from '@/lib/objects/join';
import type { NodeObjects } from './cluster-objects';

function sightOf({ node, table }: NodeObjects, silent: boolean): Sight {
  if (!table) return node && node.platform !== 'linux' ? 'not-covered' : 'no-agent';
  if ('malformed' in table) return 'malformed';
  return silent ? 'stale' : 'live';
}

export function liveNodeView(
  name: string,
  objects: NodeObjects,
  { silentSince, seesPods }: { silentSince?: number; seesPods: boolean },
  catalog: Catalog,
): NodeView {
  const { table, ...rest } = objects;
  const sight = sightOf(objects, silentSince !== undefined);
  const view = joinNodeView(
    {
      name,
      sight,
      allPods: seesPods && objects.node !== undefined,
      heardAt: sight === 'stale' ? toTime(silentSince!) : undefined,
      ...(table &&
        ('spec' in table ? { spec: table.spec, complete: table.view?.complete } : { problem: table.malformed })),
      ...rest,
    },
    catalog,
  );
  // Sockets are most of a view's memory, and depend only on the table, the pods and the catalog. Without sharing them,
  // a change to every Node, or every agent going silent, would hold two copies of the fleet until the update ends.
  const earlier = table?.catalog === catalog ? table.view : undefined;
  if (!earlier || !isDeepStrictEqual(earlier.pods, view.pods)) return view;
  return Object.assign(view, {
    listeners: earlier.listeners,
    instances: earlier.instances,
    outbound: earlier.outbound,
  });
}
