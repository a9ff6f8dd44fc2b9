import { LRUCache } from 'lru-cache';
import type { Catalog } from '@/lib/catalog/catalog';
import { judgeProbes } from '@/lib/diagnosis/probes';
import { workloadName } from '@/lib/model/workload';
import { isLoopback } from '@/lib/model/address';
import { groupBy } from '@/lib/model/group-by';
import { probeVerdictSchema, type Cell, type NodeRow } from '@/lib/model/matrix';
import { ownerName } from '@/lib/model/names';
import type { NodeView } from '@/lib/model/node-view';
import { comparePorts, DEFAULT_EPHEMERAL_RANGE, portKey } from '@/lib/model/port';
import { digest } from './digest';

/** Past this many unremarkable ports, the rest fold in with the random ones, so that one node cannot flood the matrix. */
const MAX_PLAIN_CELLS = 250;

/** A fleet has few patterns, so its rows share their cells. */
const patterns = new LRUCache<string, Cell[]>({ max: 1000 });

function socketCells(view: NodeView, catalog: Catalog): Map<string, Cell> {
  const cells = new Map<string, Cell>();
  const current = view.sight !== 'stale';
  for (const [key, sockets] of groupBy(view.listeners, portKey)) {
    const owners = sockets.flatMap((socket) => (socket.kernel ? ['kernel'] : socket.owners.map(ownerName)));
    const { protocol, port } = sockets[0];
    const cell: Cell = { protocol, port, state: current ? 'owned' : 'no-data', owners: [...new Set(owners)].sort() };
    if (sockets.every(({ address }) => isLoopback(address))) cell.loopback = true;
    cells.set(key, cell);
  }
  const rank = (verdict: Cell['probe']) => (verdict ? probeVerdictSchema.options.indexOf(verdict) : Infinity);
  for (const { port, verdict } of current ? judgeProbes(view, catalog) : []) {
    const cell = cells.get(portKey({ protocol: 'tcp', port }));
    if (cell && rank(verdict) < rank(cell.probe)) cell.probe = verdict;
  }
  return cells;
}

export function nodeRow(view: NodeView, pool: string, catalog: Catalog): NodeRow {
  const all = socketCells(view, catalog);
  const declared = new Set<string>();
  for (const pod of view.pods) {
    for (const { protocol, port, via } of pod.ports) {
      const key = portKey({ protocol, port });
      declared.add(key);
      const state = via === 'host-port' ? 'forwarded' : 'declared';
      if (!all.has(key)) all.set(key, { protocol, port, state, owners: [workloadName(pod)] });
    }
  }

  const cells: Cell[] = [];
  const randomCells: Cell[] = [];
  let plain = 0;
  for (const cell of [...all.values()].sort(comparePorts)) {
    const known = declared.has(portKey(cell)) || catalog.onPort(cell).length > 0;
    const folded = !known && (cell.port >= DEFAULT_EPHEMERAL_RANGE.from || ++plain > MAX_PLAIN_CELLS);
    (folded ? randomCells : cells).push(cell);
  }

  const pattern = digest(cells);
  if (!patterns.has(pattern)) patterns.set(pattern, cells);
  return {
    name: view.name,
    pool,
    sight: view.sight,
    ...(view.heardAt && { heardAt: view.heardAt }),
    partial: view.sight === 'stale' || !view.complete.tcp || !view.complete.udp,
    pattern,
    cells: patterns.get(pattern) ?? cells,
    randomCells,
  };
}
