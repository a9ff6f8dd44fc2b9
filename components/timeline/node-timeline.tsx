'use client';
import { memo } from 'react';
import { nodePath } from '@/lib/model/paths';
import { LiveTimeline } from './live-timeline';
import { nodeChart } from './node-lanes';

export const NO_RECORD = 'Nothing was recorded in this range.';

export const NodeTimeline = memo(function NodeTimeline({ cluster, node }: { cluster: string; node: string }) {
  return (
    <LiveTimeline
      path={`${nodePath(cluster, node)}/timeline`}
      of={{ cluster, node }}
      title="Timeline"
      hint="Who held each port"
      empty={NO_RECORD}
      chartOf={nodeChart}
    />
  );
});
