import { workloadName } from '@/lib/model/workload';
import { plural } from '@/lib/model/count';
import type { SearchResult } from '@/lib/model/inventory';
import { compareNames, ownerName, qualifiedName } from '@/lib/model/names';
import type { NodeView } from '@/lib/model/node-view';
import { clusterPath, nodePath, portPath } from '@/lib/model/paths';
import { matchesPortFilter, parsePortFilter, portKey, PROTOCOLS, type Port, type PortFilter } from '@/lib/model/port';
import { forEachView } from './each-view';
import { nodePortsOf } from './service-ports';
import type { Snapshot } from './snapshot';

const PER_TYPE = 6;

type Hit = Omit<SearchResult, 'cluster'>;
type Named = { type: 'process' | 'unit' | 'pod'; name: string; detail?: string; port?: Port };

const onNodes = (count: number) => `on ${plural(count, 'node')}`;
const filteredFleet = (cluster: string, filter: Record<string, string>) =>
  `${clusterPath(cluster)}?${new URLSearchParams(filter)}`;

function asPorts(query: string): PortFilter | undefined {
  try {
    return parsePortFilter(query);
  } catch {
    return undefined;
  }
}

function portHits(cluster: string, { rows, services }: Snapshot, query: string, filter: PortFilter): Hit[] {
  const used = new Map<string, { owners: Set<string>; nodes: number }>();
  function count(port: Port, owners: string[], nodes: number) {
    if (!matchesPortFilter(filter, port)) return;
    const use = used.get(portKey(port)) ?? { owners: new Set(), nodes: 0 };
    for (const owner of owners) use.owners.add(owner);
    used.set(portKey(port), { ...use, nodes: Math.min(use.nodes + nodes, rows.length) });
  }
  for (const { cells, randomCells } of rows) for (const cell of [...cells, ...randomCells]) count(cell, cell.owners, 1);
  for (const nodePort of nodePortsOf(services)) count(nodePort, [nodePort.service], rows.length);

  const [term] = filter;
  if (!term || filter.length > 1 || term.from !== term.to) {
    return [
      { type: 'range', label: query, detail: `${used.size} in use`, url: filteredFleet(cluster, { port: query }) },
    ];
  }
  const candidates = (term.protocol ? [term.protocol] : PROTOCOLS).map((protocol) => ({ protocol, port: term.from }));
  const inUse = candidates.filter((port) => used.has(portKey(port)));
  return (inUse.length ? inUse : candidates.slice(0, 1)).map((port) => {
    const use = used.get(portKey(port));
    const detail = use ? `${[...use.owners].slice(0, 3).join(', ')} ${onNodes(use.nodes)}`.trim() : 'not seen in use';
    return { type: 'port', label: portKey(port), detail, url: portPath(cluster, port) };
  });
}

function namedOn(view: NodeView, matches: (name: string) => boolean): Named[] {
  const found = new Map<string, Named>();
  const add = (named: Named) => found.set(`${named.type} ${named.name}`, named);
  for (const owners of [view.instances, ...view.listeners.map(({ owners }) => owners)]) {
    for (const owner of owners) {
      if (matches(ownerName(owner)) || matches(owner.name)) add({ type: 'process', name: ownerName(owner) });
      if (owner.unit && matches(owner.unit)) add({ type: 'unit', name: owner.unit });
    }
  }
  for (const pod of view.pods) {
    const name = qualifiedName(pod);
    if (matches(name)) add({ type: 'pod', name, detail: `${workloadName(pod)} on ${view.name}`, port: pod.ports[0] });
  }
  return [...found.values()];
}

export async function searchCluster(cluster: string, snapshot: Snapshot, query: string): Promise<SearchResult[]> {
  const part = query.toLowerCase();
  const matches = (name: string) => name.toLowerCase().includes(part);
  const ports = asPorts(query);
  const hits: Hit[] = snapshot.rows
    .filter(({ name }) => matches(name))
    .map(({ name, pool }) => ({ type: 'node', label: name, detail: pool, url: nodePath(cluster, name) }));

  const spread = new Map<string, Named & { nodes: number }>();
  const names = snapshot.rows.map(({ name }) => name);
  await forEachView(snapshot, names, (view) => {
    for (const named of namedOn(view, matches)) {
      const key = `${named.type} ${named.name}`;
      const url = nodePath(cluster, view.name) + (named.port ? `?port=${portKey(named.port)}` : '');
      if (named.detail) hits.push({ type: named.type, label: named.name, detail: named.detail, url });
      else spread.set(key, { ...named, nodes: (spread.get(key)?.nodes ?? 0) + 1 });
    }
  });
  for (const { type, name, nodes } of spread.values()) {
    hits.push({ type, label: name, detail: onNodes(nodes), url: filteredFleet(cluster, { owner: name }) });
  }

  // The shortest match is the closest one.
  const best = (type: Hit['type']) =>
    hits
      .filter((hit) => hit.type === type)
      .sort((a, b) => a.label.length - b.label.length || compareNames(a.label, b.label))
      .slice(0, PER_TYPE);
  const byName = (['node', 'process', 'unit', 'pod'] as const).flatMap(best);
  return [...(ports?.length ? portHits(cluster, snapshot, query, ports) : []), ...byName].map((hit) => ({
    ...hit,
    cluster,
  }));
}
