'use client';
import clsx from 'clsx';
import { useXAxisScale, ZIndexLayer, DefaultZIndexes } from 'recharts';
import { TONE_FILL, TONE_TEXT } from '@/components/ui/tone';
import { LANE_HEIGHT } from './geometry';
import { gapsOf, type GapItem, type Lane, type LaneItem } from './lanes';
import { knownParts, type Span } from './spans';

/** A minimum width, so that a fault of one second is still visible in a range of a month. */
const LEAST_WIDTH = 3;
const LABELLED_WIDTH = 22;
const PIN_WIDTH = 16;

type Props = { lanes: Lane[]; gaps: GapItem[]; range: Span };

/** Laid out as HTML within the plot, since SVG text cannot be cut with an ellipsis. */
export function LaneItems({ lanes, gaps, range }: Props) {
  const scale = useXAxisScale();
  if (!scale) return null;
  const x = (time: number) => scale(time) ?? 0;
  const place = ({ from, to }: Span) => {
    const width = Math.max(LEAST_WIDTH, x(to) - x(from));
    return { left: Math.min(x(from), x(range.to) - width), width };
  };

  const drawPins = (item: LaneItem, index: number) =>
    [...new Set([item.from, item.to])]
      .filter((time) => time >= range.from && time <= range.to)
      .map((time) => {
        const left = Math.min(Math.max(0, x(time) - PIN_WIDTH / 2), x(range.to) - PIN_WIDTH);
        return <Pin key={`${index} ${time}`} item={item} left={left} width={PIN_WIDTH} />;
      });

  function drawLane(lane: Lane) {
    const unknown = gapsOf(lane, gaps);
    const draw = (items: LaneItem[], Shape: typeof Bar, cutBy: Span[] = unknown) =>
      items.map((item, index) =>
        knownParts(item, range, cutBy).map((part) => (
          <Shape key={`${index} ${part.from}`} item={item} {...place(part)} />
        )),
      );
    return (
      <div key={lane.key} style={{ height: LANE_HEIGHT }} className="relative">
        {draw(unknown, Hatch, [])}
        {lane.shape === 'steps' && <div className="absolute inset-x-0 top-[90%] border-t border-line-strong" />}
        {draw(lane.faults ?? [], Fault, [...unknown, ...lane.items])}
        {lane.shape === 'bars' && draw(lane.items, Bar)}
        {draw(lane.faults ?? [], Underline)}
        {lane.shape === 'pins' && draw(lane.items, Thread)}
        {lane.shape === 'pins' && lane.items.map(drawPins)}
      </div>
    );
  }

  return (
    <ZIndexLayer zIndex={DefaultZIndexes.area - 1}>
      <foreignObject width="100%" height={lanes.length * LANE_HEIGHT}>
        {lanes.map(drawLane)}
      </foreignObject>
    </ZIndexLayer>
  );
}

type ShapeProps = { item: LaneItem; left: number; width: number };

function Hatch({ left, width }: ShapeProps) {
  return <div style={{ left, width }} className="hatched absolute inset-y-0 border-x border-line-strong" />;
}

function Bar({ item: { text, tone, icon: Icon }, left, width }: ShapeProps) {
  return (
    <div
      style={{ left, width }}
      className={clsx(
        'absolute inset-y-0.5 flex items-center gap-1 overflow-hidden rounded-sm border text-2xs',
        tone === 'neutral' ? 'border-line-strong' : 'border-current/60',
        width >= LABELLED_WIDTH && 'px-1',
        TONE_FILL[tone],
        TONE_TEXT[tone],
      )}
    >
      {Icon && width >= LABELLED_WIDTH && <Icon className="size-3 shrink-0" />}
      {width >= 2 * LABELLED_WIDTH && <span className="truncate text-ink">{text}</span>}
    </div>
  );
}

/** Where the port had a finding and no holder. */
function Fault({ item, left, width }: ShapeProps) {
  return (
    <div
      style={{ left, width }}
      className={clsx(
        'absolute inset-y-0.5 truncate rounded-sm border border-dashed border-current/60 bg-surface indent-1 text-2xs/4.5',
        TONE_TEXT[item.tone],
      )}
    >
      {width >= 3 * LABELLED_WIDTH && 'no socket'}
    </div>
  );
}

function Underline({ item, left, width }: ShapeProps) {
  return <div style={{ left, width }} className={clsx('absolute bottom-0.5 h-0.5 bg-current', TONE_TEXT[item.tone])} />;
}

/** Joins the first and the last occurrence of a repeating event. */
function Thread({ item, left, width }: ShapeProps) {
  return (
    <div
      style={{ left, width }}
      className={clsx('absolute top-1/2 border-t border-dotted border-current', TONE_TEXT[item.tone])}
    />
  );
}

function Pin({ item: { tone, icon: Icon }, left, width }: ShapeProps) {
  return (
    <div
      style={{ left, width }}
      className={clsx('absolute top-1 rounded-full bg-surface py-px', tone !== 'neutral' && 'z-1', TONE_TEXT[tone])}
    >
      {Icon && <Icon className="mx-auto size-3.5" />}
    </div>
  );
}
