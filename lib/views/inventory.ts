import type { Catalog } from '@/lib/catalog/catalog';
import { Ledger } from '@/lib/ledger/ledger';
import { isHeld, isPodUse } from '@/lib/ledger/port-use';
import { InputError } from '@/lib/model/input-error';
import type { ExportRow, Included, InventoryRow } from '@/lib/model/inventory';
import type { NodeFilter } from '@/lib/model/matrix';
import { qualifiedName, socketOwnerNames } from '@/lib/model/names';
import type { NodeView } from '@/lib/model/node-view';
import { comparePorts, portKey, singlePort } from '@/lib/model/port';
import { Refusal } from '@/lib/model/refusal';
import { mayHide, seenAt } from '@/lib/model/sight';
import type { Columns } from './csv';
import type { SelectedNode, Selection } from './selection';
import type { NamedServicePort } from './service-ports';

const MAX_INVENTORY_ROWS = 1_000_000;

const FIELDS = ['node', 'protocol', 'port', 'address', 'state', 'owner', 'pod', 'unit', 'sight'] as const;
export const INVENTORY_COLUMNS: Columns<ExportRow> = {
  ...Object.fromEntries(FIELDS.map((field) => [field, (row: ExportRow) => row[field]])),
  pids: ({ pids }) => pids.join(' '),
  seenAt: (row) => row.seenAt,
};

/** What an export needs of a selection. `nodes` may be a slice of them. */
export type Exported = Pick<Selection, 'nodes' | 'nodePorts' | 'ports' | 'moment'>;

const distinct = (names: (string | undefined)[]) => [...new Set(names.filter(Boolean))].join(', ') || undefined;

function* usesOn({ cells, randomCells }: SelectedNode, ledger: Ledger, nodePorts: NamedServicePort[]) {
  const shown = new Set([...cells, ...randomCells].map(portKey));
  const forwarded = nodePorts
    .filter((nodePort) => !shown.has(portKey(nodePort)))
    .map(({ protocol, port, service }) => ({ protocol, port, state: 'forwarded' as const, owners: [service] }));

  for (const { protocol, port, state, owners } of [...cells, ...randomCells, ...forwarded].sort(comparePorts)) {
    const uses = ledger.on({ protocol, port });
    const sockets = uses.filter(isHeld).map(({ socket }) => socket);
    if (sockets.length === 0) {
      const pods = uses.filter(isPodUse).map(({ pod }) => qualifiedName(pod));
      yield { protocol, port, state, owner: distinct(owners), pids: [], pod: distinct(pods) };
    }
    for (const socket of sockets) {
      const { address, owners } = socket;
      yield {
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

/** The nodes that may hold ports which the export lacks. */
export const unseenNodes = ({ rows, ports }: Selection) => rows.flatMap((row) => (mayHide(row, ports) ? row.name : []));

/** Adds the nodes that the port filter left out because the port is free there. */
export function withFreeNodes(selection: Selection, { owner, state }: NodeFilter): Selection {
  if (!singlePort(selection.ports)?.protocol || owner || state)
    throw new InputError('Free nodes are listed for one port, such as port=tcp/8080, without an owner or a state.');
  const selected = new Map(selection.nodes.map((node) => [node.row.name, node]));
  const none = { cells: [], randomCells: [] };
  const nodes = selection.rows.map((row) => selected.get(row.name) ?? { row, ...none, unfiltered: none, findings: [] });
  return { ...selection, nodes };
}

/** One row for each socket. A whole fleet has hundreds of thousands, so pass it a slice at a time. */
export function inventory(selection: Exported, views: NodeView[], catalog: Catalog): InventoryRow[];
export function inventory(selection: Exported, views: NodeView[], catalog: Catalog, include?: Included): ExportRow[];
export function inventory(
  { nodes, nodePorts, ports, moment }: Exported,
  views: NodeView[],
  catalog: Catalog,
  include?: Included,
) {
  const byName = new Map(views.map((view) => [view.name, view]));
  const asked = singlePort(ports);
  return nodes.flatMap((node): ExportRow[] => {
    const { row } = node;
    const view = byName.get(row.name);
    if (!view) return [];
    const about = { node: row.name, sight: row.sight, seenAt: view.scannedAt ?? seenAt(row, moment) };
    const rows = Array.from(usesOn(node, new Ledger(view, catalog), nodePorts), (use) => ({ ...about, ...use }));
    if (!include || (asked && rows.length > 0)) return rows;
    if (mayHide(row, ports)) return [...rows, { ...about, ...asked, state: 'unknown', pids: [] }];
    return include === 'unknown' ? rows : [{ ...about, ...asked, state: 'free', pids: [] }];
  });
}
