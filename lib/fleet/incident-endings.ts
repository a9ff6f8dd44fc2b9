import ms from 'ms';
import type { FaultPeriod, StoredFault, StoredFaults } from '@/lib/history/database/stored-faults';
import { OPEN, WHOLE_CLUSTER } from '@/lib/history/database/tables';
import type { Search } from '@/lib/history/reading/endings';
import type { Timelines } from './cluster';
import { unseenSince } from './incident-onset';
import { isOver } from './incident-squatter';

/** A fault that comes back after a longer break is another incident. */
export const LONGEST_BREAK_MS = ms('1d');
/** Past this, a fault's latest periods count as one. */
export const MAX_PERIODS = 20;

export const hasEnded = ({ end }: FaultPeriod) => end === 'seen' || end === 'unseen';

/** Giving it a period that it already has changes nothing. */
function joined(periods: FaultPeriod[]): FaultPeriod[] {
  const result: FaultPeriod[] = [];
  for (const period of periods.toSorted((a, b) => a.from - b.from)) {
    const last = result.at(-1);
    if (last && hasEnded(last) && period.from > last.to + LONGEST_BREAK_MS) break;
    if (!last || (period.from > last.to && result.length < MAX_PERIODS)) result.push({ ...period });
    else if (period.to > last.to) Object.assign(last, { to: period.to, end: period.end });
  }
  return result;
}

/** What the live view says of a fault: since when its finding is open, and whether its node shows that it is over. */
export type Now = { openSince: Map<string, number>; mayBeOver(fault: StoredFault): boolean };

/** Copies from history what has become of an incident's faults and nodes since it was last read. */
export async function followEndings(before: StoredFaults, timelines: Timelines, now: Now): Promise<StoredFaults> {
  const { nodes, frozenAt, readUntil } = before;
  const endings = await timelines.endings([...nodes, WHOLE_CLUSTER], readUntil, OPEN);
  const deleted = new Map(before.deleted);
  for (const [node, { lives }] of endings.nodes) {
    const life = lives.find(({ to }) => to > frozenAt);
    if (life && !deleted.has(node)) deleted.set(node, life.to);
  }
  const deletedAt = ({ node }: StoredFault) => deleted.get(node ?? WHOLE_CLUSTER) ?? Infinity;

  const faults = before.faults.map((fault) => {
    const added = (endings.nodes.get(fault.node ?? WHOLE_CLUSTER)?.findings ?? [])
      .filter(({ id, from, to }) => id === fault.id && to > frozenAt && from < deletedAt(fault))
      .map(({ from, to }): FaultPeriod => ({ from, to: Math.min(to, deletedAt(fault)), end: 'unchecked' }));
    if (added.length === 0 && fault.periods.every(hasEnded)) return fault;
    return { ...fault, periods: joined([...fault.periods, ...added]) };
  });

  /** Without an `end`, the fault went on at least until its finding came back. */
  function close(fault: StoredFault, period: FaultPeriod, end: number | undefined) {
    const to = Math.min(end ?? Infinity, deletedAt(fault));
    const next = fault.periods[fault.periods.indexOf(period) + 1]?.from ?? now.openSince.get(fault.id);
    if (to === Infinity) Object.assign(period, { to: Math.max(period.to, next ?? 0), end: 'lingers' });
    else Object.assign(period, { to, end: unseenSince(endings, fault, to) === undefined ? 'seen' : 'unseen' });
  }

  /** The past of a fault that lingers is searched again only once something has changed. */
  function needsSearch(fault: StoredFault, period: FaultPeriod) {
    if (period.end !== 'lingers') return period.end === 'unchecked';
    if (period !== fault.periods.at(-1) || deletedAt(fault) < Infinity) return true;
    const since = now.openSince.get(fault.id);
    return since === undefined ? now.mayBeOver(fault) : since > period.to;
  }

  const searches: (Search & { fault: StoredFault; period: FaultPeriod })[] = [];
  for (const fault of faults) {
    // A victim in a crash loop runs for moments, in which its finding is back.
    const test: Search['test'] = (view, findings) =>
      isOver(fault, view) && !(fault.squatter && findings.some(({ id }) => id === fault.id));
    for (const period of fault.periods.filter((each) => needsSearch(fault, each))) {
      if (fault.node === null) close(fault, period, period.to);
      else searches.push({ fault, period, node: fault.node, from: period.to, test });
    }
  }
  const moments = searches.length ? await timelines.firstMoments(searches) : [];
  searches.forEach(({ fault, period }, index) => close(fault, period, moments[index]));
  for (const { fault } of searches) fault.periods = joined(fault.periods);

  // After a restore or a rewind, what history holds now has not been read.
  const rewound = endings.writtenUntil < readUntil;
  const isLongOver = ({ periods }: StoredFault) =>
    periods.length > 0 &&
    periods.every((period) => hasEnded(period) && period.to + LONGEST_BREAK_MS < endings.writtenUntil);
  const settled =
    frozenAt + LONGEST_BREAK_MS < endings.writtenUntil &&
    faults.every((fault) => isLongOver(fault) && !now.openSince.has(fault.id));
  return {
    ...before,
    faults,
    deleted: [...deleted],
    settled,
    readUntil: rewound ? frozenAt : Math.max(frozenAt, endings.writtenUntil),
  };
}
