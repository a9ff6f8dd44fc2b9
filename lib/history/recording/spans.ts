import { ownerName } from '@/lib/model/names';
import { portKey } from '@/lib/model/port';
import type { NodeView } from '@/lib/model/node-view';
import type { NodeEvent } from '@/lib/model/objects';
import { isSeen } from '@/lib/model/sight';
import type { NodeTimeline } from '@/lib/model/timeline';
import { canonicalJson } from '@/lib/history/database/encoding';
import type { NodeRecord } from '@/lib/history/history';
import type { NodeState } from './node-states';

type Shown<List extends 'intervals' | 'findings' | 'lives'> = Omit<NodeTimeline[List][number], 'from' | 'to'>;

/** Something on a node's timeline. */
export type Mark =
  | { type: 'port'; value: Shown<'intervals'> }
  | { type: 'finding'; value: Shown<'findings'>; pending?: true }
  | { type: 'event'; value: NodeEvent; seenAt: number }
  | { type: 'life'; value: Shown<'lives'> }
  | { type: 'gap' };
export type Span = { from: number; mark: Mark };

/** A span lasts while a mark of the same identity is present. */
function identity(mark: Mark): string {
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

function portMarks({ view, row }: NodeRecord): Mark[] {
  const holders = new Map<string, Shown<'intervals'>>();
  for (const listener of view.listeners) {
    const key = portKey(listener);
    if (!holders.has(key)) holders.set(key, { protocol: listener.protocol, port: listener.port, owners: [] });
    const { owners } = holders.get(key)!;
    const found: typeof owners = listener.kernel
      ? [{ name: 'kernel' }]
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

function marksOf({ record, findings }: NodeState, open: Span[], at: number): Mark[] {
  const marks = findings.map(({ id, kind, severity, title, summary, ports, state }): Mark => {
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
  if (!record) return marks;
  const { node, sight, events } = record.view;
  if (node) marks.push({ type: 'life', value: { uid: node.uid } });
  if (!isSeen(record.view)) marks.push({ type: 'gap' });
  for (const value of events) marks.push({ type: 'event', value, seenAt: at });
  // A stale row has lost its probe verdicts, which is no news about the ports.
  const lastKnown = sight === 'stale' ? open.map(({ mark }) => mark).filter(({ type }) => type === 'port') : [];
  return marks.concat(lastKnown.length ? lastKnown : portMarks(record));
}

function continued(old: Mark, mark: Mark): Mark {
  if (old.type === 'event' && mark.type === 'event' && canonicalJson(old.value) === canonicalJson(mark.value))
    return old;
  if (old.type === 'finding' && mark.type === 'finding' && !old.pending) return { type: 'finding', value: mark.value };
  return mark;
}

/** An agent is known to be silent only a while after it was last heard. */
const silentSince = (view: NodeView | undefined, at: number) =>
  Math.min(view?.heardAt ? Date.parse(view.heardAt) : at, at);

/** A finding that never outlasted its grace was no fault. */
export const isShown = ({ mark }: Span) => mark.type !== 'finding' || !mark.pending;

/** Moves a node's timeline on to its state at `at`. No span begins before `firstSeen`. */
export function advanceSpans(before: Span[], state: NodeState, at: number, firstSeen: number) {
  const earlier = new Map(before.map((span) => [identity(span.mark), span]));
  const open = new Map<string, Span>();
  for (const mark of marksOf(state, before, at)) {
    const key = identity(mark);
    const old = earlier.get(key);
    const from = mark.type === 'gap' ? Math.max(silentSince(state.record?.view, at), firstSeen) : at;
    open.set(key, old ? { from: old.from, mark: continued(old.mark, mark) } : { from, mark });
  }
  const ended = [...earlier].filter(([key, span]) => !open.has(key) && span.from < at && isShown(span));
  return { open: [...open.values()], ended: ended.map(([, span]) => span) };
}
