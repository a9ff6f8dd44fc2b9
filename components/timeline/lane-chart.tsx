'use client';
import clsx from 'clsx';
import { memo, useDeferredValue, useEffect, useState, type ReactNode } from 'react';
import { Area, CartesianGrid, ComposedChart, ReferenceLine, useChartWidth, XAxis, YAxis } from 'recharts';
import { useZone } from '@/components/time/zone';
import { peakOf } from './fleet-lanes';
import { AXIS_HEIGHT, LANE_HEIGHT } from './geometry';
import { LaneItems } from './lane-items';
import { gapsOf, type GapItem, type Lane, type TimelineProps } from './lanes';
import { knownParts, type Span } from './spans';
import { timeTicks } from './ticks';
import { TimeCursor } from './time-cursor';

const NO_MARGIN = { top: 0, right: 0, bottom: 0, left: 0 };
const TICK_WIDTH = 84;
const BLANK: Lane = { key: 'blank', label: '', shape: 'bars', items: [] };

/** Lanes on one time axis. The vertical axis counts lanes from the top. */
export function LaneChart(props: TimelineProps) {
  const { chart, range, empty, at } = props;
  const blank = chart.lanes.length === 0;
  const lanes = blank ? [{ ...BLANK, sockets: true }] : chart.lanes;
  const plot = useDeferredValue({ lanes, gaps: chart.gaps, range, at });
  return (
    <div className="flex px-3 pt-2.5">
      {!blank && <LaneLabels lanes={lanes} />}
      <div className="relative min-w-0 flex-1">
        <div aria-hidden>
          <Plot {...plot} />
        </div>
        {blank && (
          <p className="absolute inset-x-0 top-0 mx-auto w-fit max-w-full truncate bg-surface px-2 text-muted">
            {empty}
          </p>
        )}
        <TimeCursor {...props} />
      </div>
    </div>
  );
}

type PlotProps = { lanes: Lane[]; gaps: GapItem[]; range: Span; at?: number };

/** Memoized by value: the props are new objects after every URL change, such as a typed filter, and rendering is slow. */
const Plot = memo(
  function Plot({ lanes, gaps, range, at }: PlotProps) {
    const peak = peakOf(lanes.flatMap(({ items }) => items));
    return (
      <ComposedChart
        responsive
        width="100%"
        height={lanes.length * LANE_HEIGHT + AXIS_HEIGHT}
        margin={NO_MARGIN}
        data={[{ time: range.from }, { time: range.to }]}
        accessibilityLayer={false}
      >
        <Later>
          <TimeAxis range={range} at={at} />
          <YAxis hide reversed allowDataOverflow type="number" domain={[0, lanes.length]} />
          <Later>
            <CartesianGrid horizontal={false} stroke="var(--color-line)" />
            <LaneItems lanes={lanes} gaps={gaps} range={range} />
            {at !== undefined && <ReferenceLine x={at} stroke="var(--color-past)" strokeWidth={2} />}
            <Later>
              {lanes.map(
                (lane, row) =>
                  lane.shape === 'steps' && (
                    <Steps key={lane.key} lane={lane} row={row} peak={peak} range={range} gaps={gaps} />
                  ),
              )}
            </Later>
          </Later>
        </Later>
      </ComposedChart>
    );
  },
  (before, after) => JSON.stringify(before) === JSON.stringify(after),
);

/** Mounts its children in a task of their own. All at once, the chart would freeze a scroll that has just begun. */
function Later({ children }: { children: ReactNode }) {
  const [due, setDue] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setDue(true));
    return () => clearTimeout(timer);
  }, []);
  return due && children;
}

function LaneLabels({ lanes }: { lanes: Lane[] }) {
  return (
    <ul aria-label="Lanes" className="max-w-44 shrink-0 pr-2 text-2xs sm:max-w-none sm:min-w-28 sm:pr-3 sm:text-xs">
      {lanes.map(({ key, label, continued, aside, faults }) => (
        <li key={key} style={{ height: LANE_HEIGHT }} className="flex items-center justify-between gap-1.5 sm:gap-4">
          <span title={label} className={clsx('truncate', faults && 'font-mono', continued && 'invisible')}>
            {label}
          </span>
          {aside && <span className="shrink-0 text-2xs text-muted tabular-nums">{aside}</span>}
        </li>
      ))}
    </ul>
  );
}

function TimeAxis({ range, at }: Pick<TimelineProps, 'range' | 'at'>) {
  const width = useChartWidth() ?? 0;
  const ticks = timeTicks(range, Math.floor(width / TICK_WIDTH) + 2, useZone());
  // The selected moment's own label lies over the axis.
  const isCovered = (time: number) =>
    at !== undefined && Math.abs(time - at) * width < TICK_WIDTH * (range.to - range.from);
  return (
    <XAxis
      type="number"
      dataKey="time"
      domain={[range.from, range.to]}
      allowDataOverflow
      height={AXIS_HEIGHT}
      ticks={[...ticks.keys()]}
      tickFormatter={(time: number) => (isCovered(time) ? '' : (ticks.get(time) ?? ''))}
      interval="preserveStartEnd"
      tick={{ fill: 'var(--color-muted)', fontSize: 11 }}
      tickSize={3}
      stroke="var(--color-line-strong)"
    />
  );
}

type StepsProps = { lane: Lane; row: number; peak: number; range: Span; gaps: GapItem[] };

/** All lanes share one scale, on which a single node stays visible beside thousands. */
function Steps({ lane, row, peak, range, gaps }: StepsProps) {
  const floor = row + 0.9;
  const data = lane.items.flatMap((item) =>
    knownParts(item, range, gapsOf(lane, gaps)).flatMap(({ from, to }) => {
      const band = [floor, floor - 0.12 - (0.68 * (item.count ?? 0)) / peak];
      return [
        { time: from, band },
        { time: to, band: [floor, floor] },
      ];
    }),
  );
  return (
    <Area
      data={data}
      dataKey="band"
      type="stepAfter"
      fill={`var(--color-${lane.items[0]?.tone})`}
      fillOpacity={0.7}
      stroke="none"
      activeDot={false}
      isAnimationActive={false}
    />
  );
}
