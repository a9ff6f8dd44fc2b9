import { plural, someOf } from '@/lib/model/count';
import { SEARCH_TYPES, type SearchResult } from '@/lib/model/inventory';
import { compareNames, ownerName, qualifiedName } from '@/lib/model/names';
import type { NodeView } from '@/lib/model/node-view';
import { filteredFleetPath, nodePath } from '@/lib/model/paths';
import { portKey } from '@/lib/model/port';
import { isSeen } from '@/lib/model/sight';
import { workloadName } from '@/lib/model/workload';
import { forEachView } from './each-view';
import { searchFacts } from './search-facts';
import { searchPorts, type Hit } from './search-ports';
import type { Snapshot } from './snapshot';

const PER_TYPE = 6;
const NAMED_PORTS = 3;
/** A bare number is a port, and would match half the fleet's addresses. */
const LIKE_AN_ADDRESS = /^[\da-f]+[.:]|^::/;

type Matches = (name: string) => boolean;
type Program = { type: 'process' | 'unit'; name: string };

function programsOn(view: NodeView, matches: Matches): Map<string, Program> {
  const found = new Map<string, Program>();
  const add = (type: Program['type'], name: string) => found.set(`${type} ${name}`, { type, name });
  const sockets = [...view.listeners, ...view.outbound, ...(view.bound ?? [])];
  for (const owners of [view.instances, ...sockets.map(({ owners }) => owners)]) {
    for (const owner of owners) {
      if (matches(ownerName(owner)) || matches(owner.name)) add('process', ownerName(owner));
      if (owner.unit && matches(owner.unit)) add('unit', owner.unit);
    }
  }
  return found;
}

const podsOn = (cluster: string, view: NodeView, matches: Matches): Hit[] =>
  view.pods
    .filter((pod) => matches(qualifiedName(pod)))
    .map((pod) => ({
      type: 'pod',
      label: qualifiedName(pod),
      detail: `${workloadName(pod)} on ${view.name}`,
      url: nodePath(cluster, view.name) + (pod.ports[0] ? `?port=${portKey(pod.ports[0])}` : ''),
    }));

const servicesIn = (cluster: string, { services }: Snapshot, matches: Matches): Hit[] =>
  services
    .filter((service) => matches(qualifiedName(service)))
    .map((service) => ({
      type: 'service',
      label: qualifiedName(service),
      detail: someOf([...new Set(service.ports.map(portKey))], NAMED_PORTS),
      url: filteredFleetPath(cluster, { owner: qualifiedName(service) }),
    }));

/** The shortest of the Node's addresses that begins so. Those of its interfaces include ones that every node has. */
const addressOf = ({ node }: NodeView, start: string) =>
  node?.addresses.filter((address) => address.startsWith(start)).sort((a, b) => a.length - b.length)[0];

/** The shortest match is the closest one. */
const closest = (hits: Hit[], type: Hit['type']) =>
  hits
    .filter((hit) => hit.type === type)
    .sort((a, b) => a.label.length - b.label.length || compareNames(a.label, b.label))
    .slice(0, PER_TYPE);

export async function searchCluster(cluster: string, snapshot: Snapshot, query: string): Promise<SearchResult[]> {
  const part = query.toLowerCase();
  const matches: Matches = (name) => name.toLowerCase().includes(part);
  const hits: Hit[] = snapshot.rows
    .filter(({ name }) => matches(name))
    .map(({ name, pool }) => ({ type: 'node', label: name, detail: pool, url: nodePath(cluster, name) }));

  const programs = new Map<string, Program & { nodes: number; old: number }>();
  const names = snapshot.rows.map(({ name }) => name);
  await forEachView(snapshot, names, (view) => {
    const address = LIKE_AN_ADDRESS.test(part) && addressOf(view, part);
    if (address) hits.push({ type: 'address', label: address, detail: view.name, url: nodePath(cluster, view.name) });
    hits.push(...podsOn(cluster, view, matches));
    for (const [key, program] of programsOn(view, matches)) {
      const { nodes = 0, old = 0 } = programs.get(key) ?? {};
      programs.set(key, { ...program, nodes: nodes + 1, old: old + Number(!isSeen(view)) });
    }
  });
  for (const { type, name, nodes, old } of programs.values()) {
    const detail = `on ${plural(nodes, 'node')}${old ? ` · no fresh data from ${old === nodes ? 'any' : old} of them` : ''}`;
    hits.push({ type, label: name, detail, url: filteredFleetPath(cluster, { owner: name }) });
  }
  hits.push(...servicesIn(cluster, snapshot, matches), ...(await searchFacts(cluster, snapshot, query)));

  const { unwatchedSince } = snapshot.moment;
  const byName = SEARCH_TYPES.flatMap((type) => closest(hits, type));
  return [...(await searchPorts(cluster, snapshot, query)), ...byName].map((hit) => ({
    ...hit,
    cluster,
    unwatchedSince,
  }));
}

/** By type. Within one, the cluster that the user is looking at comes first, and ports that nothing uses last. */
export function rankResults(results: SearchResult[], current?: string): SearchResult[] {
  const place = ({ cluster, unused }: SearchResult) => (cluster === current ? 0 : unused ? 2 : 1);
  return results.toSorted((a, b) => SEARCH_TYPES.indexOf(a.type) - SEARCH_TYPES.indexOf(b.type) || place(a) - place(b));
}
