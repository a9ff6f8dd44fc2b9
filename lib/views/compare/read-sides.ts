import type { Catalog } from '@/lib/catalog/catalog';
import { alikeNodes, type AlikeNodes } from '@/lib/views/alike-nodes';
import { openNodePorts, withoutProxySockets } from '@/lib/views/node-ports';
import type { Side } from './side';

export type ReadSide = Side & {
  groups: AlikeNodes[];
  names: Set<string>;
  /** The nodes in `groups`. */
  seen: Set<string>;
  /** The same on every node, so they are compared once, as if they were one node's. */
  nodePorts: AlikeNodes;
};

async function readSide(side: Side, catalog: Catalog): Promise<ReadSide> {
  const { snapshot, rows } = side;
  const groups = await alikeNodes(snapshot, rows, catalog);
  const showsServices = snapshot.services.length > 0 || groups.some(({ sources }) => sources.includes('services'));
  return {
    ...side,
    groups,
    names: new Set(rows.map(({ name }) => name)),
    seen: new Set(groups.flatMap(({ nodes }) => nodes)),
    nodePorts: {
      nodes: [],
      pool: '',
      ports: openNodePorts(snapshot.services),
      ephemeral: new Map(),
      unlisted: [],
      sources: showsServices ? ['services'] : [],
    },
  };
}

/** kube-proxy's socket for a Service is left out on both sides, even if only one of them shows Services. */
export async function readSides([before, after]: [Side, Side], catalog: Catalog) {
  const sides = [await readSide(before, catalog), await readSide(after, catalog)];
  const nodePorts = new Map(sides.flatMap(({ nodePorts }) => [...nodePorts.ports]));
  for (const side of sides) side.groups = side.groups.map((group) => withoutProxySockets(group, nodePorts, catalog));
  return sides as [ReadSide, ReadSide];
}
