import { ownerName } from '@/lib/model/names';
import { portKey } from '@/lib/model/port';
import type { NodeRow } from '@/lib/model/matrix';
import { isSeen } from '@/lib/model/sight';
import type { PortHolders, Span, TimelineItem } from '@/lib/history/database/stored-shapes';
import { canonicalJson } from '@/lib/history/database/encoding';
import type { NodeRecord } from '@/lib/history/history';
import { softwareItem } from './node-changes';
import type { NodeState } from './node-states';

/** A span lasts while an item of the same identity is present. */
function identity(mark: TimelineItem): string {
  switch (mark.type) {
    case 'port':
      return `${portKey(mark.value)} ${mark.value.probe} ${mark.value.owners.map(({ pid }) => pid ?? 'kernel')}`;
    case 'life':
      return `life ${mark.value.uid}`;
    case 'gap':
      return 'gap';
    default:
      return `${mark.type} ${mark.value.id}`;
  }
}

function portItems({ view, row }: NodeRecord): TimelineItem[] {
  const holders = new Map<string, PortHolders>();
  for (const listener of view.listeners) {
    const key = portKey(listener);
    if (!holders.has(key)) holders.set(key, { protocol: listener.protocol, port: listener.port, owners: [] });
    const { owners } = holders.get(key)!;
    const found: typeof owners = listener.kernel
      ? [{ name: listener.device ?? 'kernel' }]
      : listener.owners.map((owner) => ({ name: ownerName(owner), pid: owner.pid }));
    for (const owner of found) if (!owners.some(({ pid }) => pid === owner.pid)) owners.push(owner);
  }
  for (const cell of row.cells) if (cell.probe) Object.assign(holders.get(portKey(cell)) ?? {}, { probe: cell.probe });
  for (const cell of row.randomCells) Object.assign(holders.get(portKey(cell)) ?? {}, { random: true });
  return Array.from(holders.values(), (value) => {
    value.owners.sort((a, b) => (a.pid ?? 0) - (b.pid ?? 0));
    return { type: 'port', value };
  });
}

function itemsOf({ record, findings }: NodeState, open: Span[], at: number): TimelineItem[] {
  const items = findings.map(({ id, kind, severity, title, summary, ports, state }): TimelineItem => {
    const value = {
      id,
      kind,
      severity,
      title,
      summary,
      ports: ports.map(({ protocol, port }) => ({ protocol, port })),
    };
    return { type: 'finding', value, ...(state === 'pending' && { pending: true }) };
  });
  if (!record) return items;
  const { node, events } = record.view;
  const { sight } = record.row;
  if (node) items.push({ type: 'life', value: { uid: node.uid } });
  items.push(...softwareItem(record.view, open));
  if (!isSeen(record.row)) items.push({ type: 'gap' });
  for (const value of events) items.push({ type: 'event', value, seenAt: at });
  // A row that is not current has no probe results, which must not be recorded as a change of the ports.
  const lastKnown =
    sight === 'stale' || sight === 'unconfirmed'
      ? open.map(({ mark }) => mark).filter(({ type }) => type === 'port')
      : [];
  return items.concat(lastKnown.length ? lastKnown : portItems(record));
}

function continued(old: TimelineItem, mark: TimelineItem): TimelineItem {
  if (old.type === 'event' && mark.type === 'event' && canonicalJson(old.value) === canonicalJson(mark.value))
    return old;
  if (old.type === 'finding' && mark.type === 'finding' && !old.pending) return { type: 'finding', value: mark.value };
  return mark;
}

/** Silence is detected after a timeout, so the gap is dated back to the last heartbeat. */
const silentSince = (row: NodeRow | undefined, at: number) => Math.min(row?.heardAt ? Date.parse(row.heardAt) : at, at);

/** A finding that never outlasted its grace was no fault. Of a node's software, only the changes are shown. */
export const isShown = ({ mark }: Span) => (mark.type === 'finding' ? !mark.pending : mark.type !== 'software');

/** Moves a node's timeline on to its state at `at`. No span begins before `firstSeen`. */
export function advanceSpans(before: Span[], state: NodeState, at: number, firstSeen: number) {
  const earlier = new Map(before.map((span) => [identity(span.mark), span]));
  const open = new Map<string, Span>();
  for (const mark of itemsOf(state, before, at)) {
    const key = identity(mark);
    const old = earlier.get(key);
    const from = mark.type === 'gap' ? Math.max(silentSince(state.record?.row, at), firstSeen) : at;
    open.set(key, old ? { from: old.from, mark: continued(old.mark, mark) } : { from, mark });
  }
  const ended = [...earlier].filter(([key, span]) => !open.has(key) && span.from < at && isShown(span));
  return { open: [...open.values()], ended: ended.map(([, span]) => span) };
}
