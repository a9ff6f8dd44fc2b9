// The one place that decides what of a node is current. Screens, exports and search only read the `sight` that it leaves.
import type { Cell, NodeRow, PortUsers } from '@/lib/model/matrix';
import type { NodeView } from '@/lib/model/node-view';
import { PROTOCOLS } from '@/lib/model/port';
import { digest } from './digest';
import type { Snapshot } from './snapshot';

/** What a connection that works only in part leaves in doubt about a node. */
export type Doubts = {
  /** Its report was last known to be current at this time. */
  unconfirmedSince?: string;
  /** Pods or Services cannot be read, and either may take a port without a socket. */
  declarationsUnread?: boolean;
};

/** What pods declare is not the agent's to report, so it stays. `read` is left only where a rule alone took the port. */
function lastSeenCell<C extends Cell>(cell: C, users?: PortUsers): C {
  const byRule = cell.state === 'forwarded' && cell.read && !users?.declaredBy;
  const { probe, read, ...rest } = cell;
  return { ...rest, state: byRule || cell.state === 'owned' ? 'no-data' : cell.state, ...(byRule && { read }) } as C;
}

/** By the users of a row's cells, an array that only rows with equal cells and equal users share. */
const lastSeenPatterns = new WeakMap<object, { cells: Cell[]; pattern: string; userPattern: string }>();

/** A row whose sockets may have changed since they were read: none is said to be held, and no port to be free. */
export function asLastSeen(row: NodeRow): NodeRow {
  const { users } = row;
  const key = users?.cells ?? row.cells;
  if (!lastSeenPatterns.has(key)) {
    const cells = row.cells.map((cell, index) => lastSeenCell(cell, users?.cells[index]));
    const pattern = digest(cells);
    lastSeenPatterns.set(key, { cells, pattern, userPattern: digest([pattern, users?.cells]) });
  }
  const { cells, pattern, userPattern } = lastSeenPatterns.get(key)!;
  return {
    ...row,
    partial: true,
    pattern,
    cells,
    randomCells: row.randomCells.map((cell, index) => lastSeenCell(cell, users?.randomCells[index])),
    ...(row.ranges && { ranges: row.ranges.map((range) => lastSeenCell(range)) }),
    ...(users && { users: { ...users, pattern: userPattern } }),
  };
}

export function withDoubts(row: NodeRow, { unconfirmedSince, declarationsUnread }: Doubts): NodeRow {
  if (row.sight !== 'live') return row;
  if (unconfirmedSince) return asLastSeen({ ...row, sight: 'unconfirmed', heardAt: unconfirmedSince });
  if (!declarationsUnread) return row;
  return { ...row, partial: true, users: row.users && { ...row.users, unlisted: [...PROTOCOLS] } };
}

const isDoubted = ({ sight, partial }: NodeRow) => sight === 'unconfirmed' || (sight === 'live' && partial);

/** Diagnosis goes on from a node's last report, so its view is kept as reported and takes its row's doubts only here. */
function viewAsShown(view: NodeView, row: NodeRow | undefined): NodeView {
  if (!row) return view;
  const unlisted = Object.fromEntries((row.users?.unlisted ?? []).map((protocol) => [protocol, false]));
  return { ...view, sight: row.sight, heardAt: row.heardAt, complete: { ...view.complete, ...unlisted } };
}

const shownRows = new WeakMap<NodeRow[], { since?: string; rows: NodeRow[]; doubted: Map<string, NodeRow> }>();

/** The snapshot as it may be shown. At a moment when the cluster was not being watched, no node is live. */
export function withCurrency(snapshot: Snapshot): Snapshot {
  const since = snapshot.moment.unwatchedSince;
  let shown = shownRows.get(snapshot.rows);
  if (!shown || shown.since !== since) {
    const rows = since ? snapshot.rows.map((row) => withDoubts(row, { unconfirmedSince: since })) : snapshot.rows;
    shown = { since, rows, doubted: new Map(rows.filter(isDoubted).map((row) => [row.name, row])) };
    shownRows.set(snapshot.rows, shown);
  }
  const { rows, doubted } = shown;
  if (doubted.size === 0) return snapshot;
  return {
    ...snapshot,
    rows,
    views: async (nodes) => (await snapshot.views(nodes)).map((view) => viewAsShown(view, doubted.get(view.name))),
  };
}
