import { Time } from '@/components/time/time';
import { formatCount, plural } from '@/lib/model/count';
import type { Finding } from '@/lib/model/finding';
import { DATED_BY, formatLasted, STILL_HELD, type FaultTimes, type GroupTimes } from '@/lib/model/incident-times';

/** A card would count from Portlight's first sight of a finding, and so contradict the incident's times. */
export const withoutAge = (finding: Finding): Finding => ({ ...finding, since: undefined });

export function Began({ times: { began, atLeast, datedBy } }: { times: FaultTimes }) {
  return (
    <>
      {atLeast && 'at least since '}
      <Time value={began} />
      {datedBy && <span className="text-muted"> ({DATED_BY[datedBy]})</span>}
    </>
  );
}

export function Ended({ times: { ended, atLatest } }: { times: FaultTimes }) {
  if (!ended) return <span className="text-muted">no end seen</span>;
  return (
    <>
      {atLatest && 'by '}
      <Time value={ended} />
    </>
  );
}

/** When a group began and ended, on all its nodes together. */
export function GroupTimesLine({ times, nodeCount }: { times: GroupTimes; nodeCount: number }) {
  const { atLeast, ended, breaks, stillHeld, deletedNodes, deletedAt } = times;
  return (
    <>
      <p>
        {atLeast ? 'Present' : 'Began'} <Began times={times} />.{' '}
        {ended && (
          <>
            Ended <Ended times={times} />.{' '}
          </>
        )}
        Lasted <span className="font-medium text-ink">{formatLasted(times)}</span>
        {breaks && `, not counting ${plural(breaks.length, 'break')}`}.
      </p>
      {stillHeld > 0 && (
        <p>
          {STILL_HELD}
          {nodeCount > 1 && ` on ${plural(stillHeld, 'node')}`}.
        </p>
      )}
      {deletedAt && (
        <p>
          {deletedNodes > 1
            ? `${formatCount(deletedNodes)} nodes were deleted, the last`
            : `${nodeCount > 1 ? 'One' : 'The'} node was deleted`}{' '}
          at <Time value={deletedAt} />.
        </p>
      )}
    </>
  );
}
