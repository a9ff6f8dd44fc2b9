'use client';
import { Card } from '@/components/ui/section';
import type { FleetTimeline, NodeTimeline } from '@/lib/model/timeline';
import { fleetChart } from './fleet-lanes';
import { NO_FAULTS } from './fleet-timeline';
import { nodeChart } from './node-lanes';
import { NO_RECORD } from './node-timeline';
import { toSpan } from './spans';
import { TimelineBody } from './timeline-body';
import { clampRange, useTimelineView } from './view';

/** A timeline kept in an incident. It zooms within what was kept, and highlights the moment that was frozen. */
export function FrozenTimeline({ timeline, asOf }: { timeline: NodeTimeline | FleetTimeline; asOf: string }) {
  const { zoom, unfolded } = useTimelineView();
  const kept = clampRange({ from: Date.parse(timeline.earliest ?? timeline.from), to: Infinity }, toSpan(timeline));
  const range = clampRange(zoom ?? kept, kept);
  const subject =
    'node' in timeline
      ? { label: `Timeline of ${timeline.node}`, chart: nodeChart(timeline, range, unfolded), empty: NO_RECORD }
      : { label: 'Timeline of the fleet', chart: fleetChart(timeline, range), empty: NO_FAULTS };
  return (
    <Card>
      <TimelineBody {...subject} range={range} at={Date.parse(asOf)} />
    </Card>
  );
}
