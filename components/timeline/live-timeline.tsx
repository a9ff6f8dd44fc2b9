'use client';
import clsx from 'clsx';
import { Loaded } from '@/components/api/loaded';
import { useApi } from '@/components/api/query';
import type { Answer, Query, Route } from '@/components/api/routes';
import { TimelineCompare } from '@/components/compare/timeline-compare';
import { useAt } from '@/components/time/at';
import { Card, Section } from '@/components/ui/section';
import { Skeleton } from '@/components/ui/skeleton';
import type { FleetTimeline } from '@/lib/model/timeline';
import { RangePresets, ViewControls } from './controls';
import type { Chart } from './lanes';
import { toSpan, type Span } from './spans';
import { TimelineBody } from './timeline-body';
import { clampRange, useTimelineView, wantedRange } from './view';

const POLL_MS = 5000;

type Recorded = Pick<FleetTimeline, 'from' | 'to' | 'earliest' | 'gaps'> & { truncated?: boolean };

type TimelineRoute = Extract<Route, `${string}/timeline`>;

type Props<R extends TimelineRoute> = {
  title: string;
  hint: string;
  /** Said when there is nothing to draw. */
  empty: string;
  path: R;
  of: { cluster: string; node?: string };
  chartOf: (timeline: Answer<R>, range: Span, unfolded: boolean) => Chart;
};

const iso = (time: number) => new Date(time).toISOString();

/** A timeline read from history, on which selecting a moment takes the whole screen there. */
export function LiveTimeline<R extends TimelineRoute>({ title, hint, empty, path, of, chartOf }: Props<R>) {
  const [atText, setAt] = useAt();
  const at = Date.parse(atText ?? '') || undefined;
  const { preset, zoom, unfolded } = useTimelineView();

  // The end of the default range serves as the current time: the browser's clock may be wrong, and the demo's stands still.
  const latest = useApi(path, { poll: POLL_MS });
  const now = latest.data && Date.parse(latest.data.to);
  const wanted = zoom ?? (now === undefined ? undefined : wantedRange(preset, now, at));
  const params = wanted && { from: iso(wanted.from), to: iso(wanted.to) };
  const ranged = useApi(path, { params: params as Query<R>, enabled: !!wanted, keepPrevious: true });

  const shown = wanted ? ranged : latest;

  /** A preset is drawn whole, also where it reaches back before the first record. */
  function rangeOf(timeline: Answer<R>): Span {
    const recorded = { from: Date.parse(timeline.earliest ?? timeline.from), to: now ?? Infinity };
    return preset && !zoom ? toSpan(timeline) : clampRange(toSpan(timeline), recorded);
  }

  function draw(timeline: Answer<R>) {
    const range = rangeOf(timeline);
    return (
      <Card className={clsx(zoom && ranged.isPlaceholderData && 'opacity-60')}>
        <TimelineBody
          label={title}
          chart={chartOf(withUnrecorded(timeline, range), range, unfolded)}
          range={range}
          empty={empty}
          note={noteOn(timeline, range)}
          at={at}
          onSelect={(time) => setAt(iso(time))}
        />
      </Card>
    );
  }

  return (
    <Section
      title={title}
      hint={hint}
      actions={
        <ViewControls>
          {shown.data && (
            <TimelineCompare {...of} timeline={shown.data} at={at} zoomEnd={zoom && Date.parse(shown.data.to)} />
          )}
          <RangePresets
            drawn={shown.data && rangeOf(shown.data)}
            usual={latest.data && !latest.data.truncated ? toSpan(latest.data) : undefined}
          />
        </ViewControls>
      }
    >
      <Loaded query={shown} skeleton={<Skeleton className="h-28" />}>
        {draw}
      </Loaded>
    </Section>
  );
}

/** What lies before the first record is unknown, not quiet. */
function withUnrecorded<T extends Recorded>(timeline: T, range: Span): T {
  const { earliest = timeline.to, gaps } = timeline;
  if (Date.parse(earliest) <= range.from) return timeline;
  return { ...timeline, gaps: [{ from: iso(range.from), to: earliest, cause: 'server' }, ...gaps] };
}

function noteOn({ truncated, earliest }: Recorded, range: Span): string | undefined {
  if (truncated) return 'too many changes, so only the latest are shown';
  if (earliest && Date.parse(earliest) >= range.from) return 'nothing earlier is recorded';
}
