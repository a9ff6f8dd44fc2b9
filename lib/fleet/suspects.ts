import type { Catalog } from '@/lib/catalog/catalog';
import type { LiveState, NodeRecord } from '@/lib/history/history';
import { isFault } from '@/lib/model/finding';
import type { Pod } from '@/lib/model/objects';
import { samePort, type Port } from '@/lib/model/port';

const isTroubled = (pod: Pod) => pod.hostNetwork && pod.containers.some(({ ready }) => !ready);

/** A port that something should hold has no socket, as when a pod is Ready and retries its bind for ever. */
function lacksSocket({ view, row }: NodeRecord, catalog: Catalog) {
  if (view.sight !== 'live') return false;
  const defaults = view.instances.flatMap(({ component }) => catalog.named(component)?.ports ?? []);
  const isUnbound = (port: Port) => !view.listeners.some((listener) => samePort(listener, port));
  return (
    defaults.some((port) => !port.optional && isUnbound(port)) || row.cells.some(({ state }) => state === 'declared')
  );
}

/** The nodes whose host-network pods' logs may explain something, the likeliest first. */
export function suspectNodes(state: LiveState, catalog: Catalog): { node: string; pods: Pod[] }[] {
  const failures = [...state.findings()].filter((found) => isFault(found) && found.kind !== 'unexpected-listener');
  const faulty = new Set(failures.map(({ node }) => node));
  const signs = [
    ({ view }: NodeRecord) => faulty.has(view.name),
    ({ view }: NodeRecord) => view.pods.some(isTroubled),
    (record: NodeRecord) => lacksSocket(record, catalog),
  ];
  return [...state.nodes()]
    .filter(({ view }) => view.pods.some(({ hostNetwork }) => hostNetwork))
    .map((record) => ({ view: record.view, rank: signs.findIndex((sign) => sign(record)) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank)
    .map(({ view }) => ({ node: view.name, pods: view.pods.filter(({ hostNetwork }) => hostNetwork) }));
}
