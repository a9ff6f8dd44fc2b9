import type { LiveState, NodeRecord } from '@/lib/history/history';
import { isFault } from '@/lib/model/finding';
import type { Pod } from '@/lib/model/objects';

const isTroubled = (pod: Pod) => pod.hostNetwork && pod.containers.some(({ ready }) => !ready);

/** Something that should hold a port holds none, as when a pod is Ready and retries its bind for ever. */
function lacksSocket({ view, row }: NodeRecord) {
  if (view.sight !== 'live') return false;
  const bound = new Set(view.listeners.flatMap(({ owners }) => owners.map(({ component }) => component)));
  return (
    view.instances.some(({ component }) => !bound.has(component)) || row.cells.some(({ state }) => state === 'declared')
  );
}

/** The nodes whose host-network pods' logs may explain something, the likeliest first. */
export function suspectNodes(state: LiveState): { node: string; pods: Pod[] }[] {
  const faulty = new Set([...state.findings()].filter(isFault).map(({ node }) => node));
  const signs = [
    ({ view }: NodeRecord) => faulty.has(view.name),
    ({ view }: NodeRecord) => view.pods.some(isTroubled),
    lacksSocket,
  ];
  return [...state.nodes()]
    .map((record) => ({ view: record.view, rank: signs.findIndex((sign) => sign(record)) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank)
    .map(({ view }) => ({ node: view.name, pods: view.pods.filter(({ hostNetwork }) => hostNetwork) }));
}
