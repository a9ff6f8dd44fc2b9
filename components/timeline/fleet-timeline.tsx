'use client';
import { memo } from 'react';
import { clusterPath } from '@/lib/model/paths';
import { fleetChart } from './fleet-lanes';
import { LiveTimeline } from './live-timeline';

export const NO_FAULTS = 'No faults were recorded in this range.';

/** Memoized: its screen renders every second, and the chart is the most expensive part. */
export const FleetTimeline = memo(function FleetTimeline({ cluster }: { cluster: string }) {
  return (
    <LiveTimeline
      path={`${clusterPath(cluster)}/timeline`}
      of={{ cluster }}
      title="Timeline"
      hint="Nodes with open faults, in the whole cluster"
      empty={NO_FAULTS}
      chartOf={fleetChart}
    />
  );
});
