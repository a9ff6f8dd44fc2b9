import { ClockAlert } from 'lucide-react';
import { Time } from '@/components/time/time';
import type { ClusterSummary } from '@/lib/model/cluster';

const NAMED = 3;

function Why({ connection: { state, dataAt } }: ClusterSummary) {
  if (state === 'degraded') return 'can be read only in part.';
  if (!dataAt) return 'has not been read, and was not searched.';
  return (
    <>
      is not current: as last seen at <Time value={dataAt} />.
    </>
  );
}

/** Says where the results may be old or lacking. */
export function UnseenClusters({ clusters }: { clusters: ClusterSummary[] }) {
  const unseen = clusters.filter(({ connection }) => connection.state !== 'connected');
  if (unseen.length === 0) return null;
  return (
    <div role="note" className="flex gap-2.5 border-b bg-warning-soft px-4 py-2 text-xs wrap-anywhere">
      <ClockAlert aria-hidden className="size-4 shrink-0 text-warning" />
      <ul>
        {unseen.slice(0, NAMED).map((cluster) => (
          <li key={cluster.name}>
            <span className="font-semibold">{cluster.name}</span> <Why {...cluster} />
          </li>
        ))}
        {unseen.length > NAMED && <li>{unseen.length - NAMED} more cannot be seen whole.</li>}
      </ul>
    </div>
  );
}
