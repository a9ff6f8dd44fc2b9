// Ports that are taken on a node and have no cell in its row: by a Service's external IP, or inside a rule's range.
import { hasAddress } from '@/lib/catalog/behaviour/kube-proxy';
import { groupBy, groupsOf } from '@/lib/model/group-by';
import type { Cell, NodeRow } from '@/lib/model/matrix';
import { portKey, type PortFilter } from '@/lib/model/port';
import { forEachView } from './each-view';
import { servicePortsOf } from './service-ports';
import type { Snapshot } from './snapshot';

/** By node, the ports that Services take on one of that node's own addresses. */
export async function externalIpCells(snapshot: Snapshot, rows: NodeRow[]): Promise<Map<string, Cell[]>> {
  const external = servicePortsOf(snapshot.services).filter(({ via }) => via === 'external-ip');
  const byAddress = groupBy(external, ({ address = '' }) => address);
  const byNode = new Map<string, Cell[]>();
  if (byAddress.size === 0) return byNode;

  function note(node: string, addresses: string[]) {
    const taken = addresses.flatMap((address) => byAddress.get(address) ?? []);
    const cells = groupsOf(taken, portKey).map((alike): Cell => {
      const [{ protocol, port }] = alike;
      return { protocol, port, state: 'forwarded', owners: [...new Set(alike.map(({ service }) => service))].sort() };
    });
    if (cells.length > 0) byNode.set(node, cells);
  }
  for (const { name, addresses } of rows) if (addresses) note(name, addresses);
  const unknown = rows.flatMap(({ name, addresses }) => (addresses ? [] : name));
  await forEachView(snapshot, unknown, (view) => {
    const own = [...byAddress.keys()].filter((address) => hasAddress(view, address));
    note(view.name, own);
  });
  return byNode;
}

/** For each term of the filter that meets a forwarded range, a cell at the first port that they share. */
export const rangeCells = ({ ranges = [] }: NodeRow, filter: PortFilter): Cell[] =>
  ranges.flatMap(({ lastPort, ...cell }) =>
    filter
      .filter(
        ({ protocol = cell.protocol, from, to }) => protocol === cell.protocol && from <= lastPort && to >= cell.port,
      )
      .map(({ from }) => ({ ...cell, port: Math.max(from, cell.port) })),
  );

export type Cells = Pick<NodeRow, 'cells' | 'randomCells'>;

/** Adds those of `implied` whose port has no cell yet. */
export function withImplied(node: Cells, implied: Cell[]): Cells {
  if (implied.length === 0) return node;
  const keys = new Set([...node.cells, ...node.randomCells].map(portKey));
  const added = implied.filter((cell) => !keys.has(portKey(cell)) && keys.add(portKey(cell)));
  return added.length > 0 ? { cells: [...node.cells, ...added], randomCells: node.randomCells } : node;
}
