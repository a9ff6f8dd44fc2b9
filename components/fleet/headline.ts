import { isBlank } from '@/components/matrix/lines';
import type { Severity } from '@/lib/model/finding';
import { formatCount, plural } from '@/lib/model/count';
import type { MatrixSummary, SummaryRow } from '@/lib/model/matrix';
import { isSeen } from '@/lib/model/sight';

/** Each shown node is counted once. */
export function tallyNodes(rows: SummaryRow[]) {
  const tally = {
    faulty: 0,
    silenced: 0,
    pending: 0,
    stale: 0,
    unconfirmed: 0,
    unseen: 0,
    partial: 0,
    notCovered: 0,
    notReady: 0,
    clear: 0,
  };
  const placeOf = (row: SummaryRow): keyof typeof tally => {
    // A node whose agent stopped reporting counts as stale, not faulty: its last report may be out of date.
    if (row.sight === 'stale') return 'stale';
    if (row.severity && row.severity !== 'info') return 'faulty';
    if (row.muted) return row.muted;
    if (row.sight === 'not-covered') return 'notCovered';
    if (row.sight === 'unconfirmed') return 'unconfirmed';
    if (!isSeen(row) || isBlank(row)) return 'unseen';
    if (row.notReady) return 'notReady';
    return row.partial ? 'partial' : 'clear';
  };
  for (const row of rows) tally[placeOf(row)] += row.nodeCount;
  return tally;
}

export type Headline = { health: Exclude<Severity, 'info'> | 'unknown' | 'healthy'; text: string };

/** `current`: Portlight was watching the whole cluster at the matrix's moment. */
type Context = { filtered: boolean; current: boolean };

/** The fleet in one line. It says "healthy" only if every node has fresh data and no fault is filtered out, pending or silenced. */
export function headlineOf(matrix: MatrixSummary, { filtered, current }: Context): Headline {
  const { totalNodes, shownNodes, rows, groups } = matrix;
  const { faulty, silenced, pending, stale, unconfirmed, unseen, partial, notCovered, notReady, clear } =
    tallyNodes(rows);
  const faults = groups.map(({ example }) => example).filter(({ severity }) => severity !== 'info');
  const open = faults.filter(({ state }) => state === 'open');
  const worst = open.some(({ severity }) => severity === 'critical') ? 'critical' : 'warning';
  const ofShown = (count: number) =>
    `${formatCount(count)} of ${plural(shownNodes, filtered ? 'matching node' : 'node')}`;
  const which = (count: number) => (totalNodes === 1 ? 'The node' : ofShown(count));
  const unknown = (text: string): Headline => ({ health: 'unknown', text });

  if (faulty && !rows.some(isSeen) && rows.some(({ sight }) => sight === 'unconfirmed'))
    return { health: worst, text: `${which(faulty)} had ${faulty === 1 ? 'a fault' : 'faults'} when last seen` };
  if (faulty) return { health: worst, text: `${which(faulty)} ${faulty === 1 ? 'has a fault' : 'have faults'}` };
  if (stale) return { health: worst, text: `${which(stale)} stopped reporting` };
  if (open.length) return { health: worst, text: open[0]!.title };
  if (totalNodes === 0) return unknown(current ? 'This cluster has no nodes' : 'Nothing is known of this cluster yet');
  if (shownNodes === 0) return unknown('No node matches the filters');
  if (clear + partial + notReady + silenced + pending === 0) {
    if (unconfirmed) return unknown('No faults when last seen, but nothing is current');
    return unknown(
      filtered && shownNodes < totalNodes
        ? `No sockets can be seen on the ${plural(shownNodes, 'node')} shown`
        : 'No sockets can be seen',
    );
  }
  if (!current) return unknown('No faults in what could be seen');
  if (filtered) return unknown('No faults match the filters');
  if (unseen + unconfirmed) return unknown(`No faults found, but ${ofShown(unseen + unconfirmed)} cannot be seen`);
  if (notReady) return unknown(`No faults found, but ${ofShown(notReady)} ${notReady === 1 ? 'is' : 'are'} NotReady`);
  if (faults.length) return unknown('No open faults');
  if (partial || rows.some(({ sight }) => sight === 'capture')) return unknown('No faults in what could be seen');
  if (notCovered) return { health: 'healthy', text: `No faults on the ${plural(clear, 'covered node')}` };
  return {
    health: 'healthy',
    text: clear === 1 ? 'The node is healthy' : `All ${plural(clear, 'node')} are healthy`,
  };
}
