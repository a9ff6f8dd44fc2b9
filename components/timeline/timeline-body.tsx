'use client';
import dynamic from 'next/dynamic';
import { Time } from '@/components/time/time';
import type { TimelineProps } from './lanes';
import { plural } from '@/lib/model/count';
import { Legend } from './legend';
import { TimelineTable } from './timeline-table';
import { useTimelineView } from './view';

// Recharts is the largest library of the interface, and findings should not wait for it.
// If it cannot be fetched, as when the server is down or was upgraded, the table stands in.
const LaneChart = dynamic(
  () =>
    import('./lane-chart').then(
      (module) => module.LaneChart,
      () => TimelineTable,
    ),
  {
    ssr: false,
    loading: () => <div className="h-20" />,
  },
);

export function TimelineBody({ note, ...props }: TimelineProps & { note?: string }) {
  const { table, unfolded, setUnfolded } = useTimelineView();
  const { chart, range, onSelect } = props;
  return (
    <>
      {table ? <TimelineTable {...props} /> : <LaneChart {...props} />}
      <div className="flex flex-wrap items-center gap-x-4 gap-y-1 border-t px-3 py-1.5 text-xs text-muted">
        <span className="mr-auto">
          <Time value={range.from} /> to <Time value={range.to} />
          {note && ` · ${note}`}
        </span>
        {!table && <Legend chart={chart} />}
        {!!chart.foldable && (
          <button type="button" className="link" onClick={() => setUnfolded(!unfolded)}>
            {unfolded ? 'Fold' : 'Unfold'} {plural(chart.foldable, 'port')}
          </button>
        )}
        {!table && <span>Drag to zoom{onSelect && ', click to view that moment'}</span>}
      </div>
    </>
  );
}
