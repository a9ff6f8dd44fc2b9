import { plural } from '@/lib/model/count';
import type { SearchResult } from '@/lib/model/inventory';
import { filteredFleetPath, portPath } from '@/lib/model/paths';
import { parsePortFilter, portKey, PROTOCOLS, singlePort, type Port, type PortFilter } from '@/lib/model/port';
import { listsAll, mayHide } from '@/lib/model/sight';
import { select, type Selection } from './selection';
import type { Snapshot } from './snapshot';

export type Hit = Omit<SearchResult, 'cluster' | 'unwatchedSince'>;

const NAMED_OWNERS = 3;

function asPorts(query: string): PortFilter {
  try {
    return parsePortFilter(query);
  } catch {
    return [];
  }
}

/** By `portKey`, who uses each port and on how many nodes. */
function usesOf({ rows, nodes, nodePorts }: Selection) {
  const uses = new Map<string, { owners: Set<string>; nodes: number }>();
  function count(port: Port, owners: string[], nodes: number) {
    const use = uses.get(portKey(port)) ?? { owners: new Set(), nodes: 0 };
    for (const owner of owners) use.owners.add(owner);
    use.nodes = Math.min(use.nodes + nodes, rows.length);
    uses.set(portKey(port), use);
  }
  for (const { cells, randomCells } of nodes)
    for (const cell of [...cells, ...randomCells]) count(cell, cell.owners, 1);
  for (const nodePort of nodePorts) count(nodePort, [nodePort.service], rows.length);
  return uses;
}

const withUnseen = (detail: string, unseen: number) =>
  unseen ? `${detail} · no fresh data from ${plural(unseen, 'node')}` : detail;

/** What the matrix shows under the same text as its port filter, in a line. */
export async function searchPorts(cluster: string, snapshot: Snapshot, query: string): Promise<Hit[]> {
  const filter = asPorts(query);
  if (filter.length === 0) return [];
  const term = singlePort(filter);
  const uses = usesOf(await select(snapshot, { port: query }));

  if (!term) {
    const detail = withUnseen(`${uses.size} in use`, snapshot.rows.filter((row) => mayHide(row, filter)).length);
    const url = filteredFleetPath(cluster, { port: query });
    return [{ type: 'range', label: query, detail, url, unused: uses.size === 0 || undefined }];
  }
  const candidates = (term.protocol ? [term.protocol] : PROTOCOLS).map((protocol) => ({ protocol, port: term.port }));
  const inUse = candidates.filter((port) => uses.has(portKey(port)));
  return (inUse.length ? inUse : candidates.slice(0, 1)).map((port) => {
    const use = uses.get(portKey(port));
    const found = use
      ? `${[...use.owners].slice(0, NAMED_OWNERS).join(', ')} on ${plural(use.nodes, 'node')}`.trim()
      : 'not seen in use';
    const detail = withUnseen(found, snapshot.rows.filter((row) => !listsAll(row, port.protocol)).length);
    return { type: 'port', label: portKey(port), detail, url: portPath(cluster, port), unused: !use || undefined };
  });
}
