import type { Catalog } from '@/lib/catalog/catalog';
import { Ledger } from '@/lib/ledger/ledger';
import { isLasting, isPodUse } from '@/lib/ledger/port-use';
import type { InventoryRow } from '@/lib/model/inventory';
import { qualifiedName, socketOwnerNames } from '@/lib/model/names';
import type { NodeView } from '@/lib/model/node-view';
import { comparePorts, portKey } from '@/lib/model/port';
import { Refusal } from '@/lib/model/refusal';
import type { Columns } from './csv';
import type { SelectedNode, Selection } from './selection';
import type { NamedServicePort } from './service-ports';

const MAX_INVENTORY_ROWS = 1_000_000;

const FIELDS = ['node', 'protocol', 'port', 'address', 'state', 'owner', 'pod', 'unit', 'sight'] as const;
export const INVENTORY_COLUMNS: Columns<InventoryRow> = {
  ...Object.fromEntries(FIELDS.map((field) => [field, (row: InventoryRow) => row[field]])),
  pids: ({ pids }) => pids.join(' '),
};

const distinct = (names: (string | undefined)[]) => [...new Set(names.filter(Boolean))].join(', ') || undefined;

function* nodeInventory(
  { row, cells, randomCells }: SelectedNode,
  ledger: Ledger,
  nodePorts: NamedServicePort[],
): Generator<InventoryRow> {
  const about = { node: row.name, sight: row.sight };
  const shown = new Set([...cells, ...randomCells].map(portKey));
  const forwarded = nodePorts
    .filter((nodePort) => nodePort.via === 'node-port' && !shown.has(portKey(nodePort)))
    .map(({ protocol, port, service }) => ({ protocol, port, state: 'forwarded' as const, owners: [service] }));

  for (const { protocol, port, state, owners } of [...cells, ...randomCells, ...forwarded].sort(comparePorts)) {
    const uses = ledger.on({ protocol, port });
    const bound = uses.filter(isLasting).map(({ socket }) => socket);
    if (bound.length === 0) {
      const pods = uses.filter(isPodUse).map(({ pod }) => pod);
      yield {
        ...about,
        protocol,
        port,
        state,
        owner: distinct(owners),
        pids: [],
        pod: distinct(pods.map(qualifiedName)),
      };
    }
    for (const socket of bound) {
      const { address, owners } = socket;
      yield {
        ...about,
        protocol,
        port,
        state,
        address,
        owner: distinct(socketOwnerNames(socket)),
        pids: owners.map(({ pid }) => pid),
        pod: distinct(owners.map(({ pod }) => pod && qualifiedName(pod))),
        unit: distinct(owners.map(({ unit }) => unit)),
      };
    }
  }
}

export function refuseLargeInventory({ nodes, nodePorts }: Selection) {
  const size = nodes.reduce(
    (sum, { cells, randomCells }) => sum + cells.length + randomCells.length + nodePorts.length,
    0,
  );
  if (size > MAX_INVENTORY_ROWS) {
    throw new Refusal(
      'too-large',
      `That is about ${size} rows, and the limit is ${MAX_INVENTORY_ROWS}. Filter by node, port or owner.`,
    );
  }
}

/** One row for each socket. A whole fleet has hundreds of thousands, so pass it a slice at a time. */
export function inventory(
  { nodes, nodePorts }: Pick<Selection, 'nodes' | 'nodePorts'>,
  views: NodeView[],
  catalog: Catalog,
) {
  const byName = new Map(views.map((view) => [view.name, view]));
  return nodes.flatMap((node) => {
    const view = byName.get(node.row.name);
    return view ? [...nodeInventory(node, new Ledger(view, catalog), nodePorts)] : [];
  });
}
