'use client';
import { isImport } from '@/components/api/query';
import { clusterPath } from '@/lib/model/paths';
import { fleetChart } from './fleet-lanes';
import { LiveTimeline } from './live-timeline';

export const NO_FAULTS = 'No faults were recorded in this range.';

export function FleetTimeline({ cluster }: { cluster: string }) {
  if (isImport(cluster)) return null;
  const path = `${clusterPath(cluster)}/timeline`;
  return (
    <LiveTimeline
      key={path}
      path={path}
      title="Timeline"
      hint="Affected nodes in the whole cluster"
      empty={NO_FAULTS}
      chartOf={fleetChart}
    />
  );
}
