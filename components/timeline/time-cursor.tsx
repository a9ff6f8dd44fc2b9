'use client';
import { useId, useState, type KeyboardEvent, type PointerEvent } from 'react';
import { formatTime } from '@/components/time/format';
import { useZone } from '@/components/time/zone';
import { moveByKey, entriesAt, snap, type Cursor } from './cursor';
import { CursorDetail } from './cursor-detail';
import { AXIS_HEIGHT, LANE_HEIGHT } from './geometry';
import { changeMoments, type TimelineProps } from './lanes';
import { SECOND } from './ticks';
import { useTimelineView } from './view';

/** How far, in pixels, the pointer snaps to a change, and may slip before a click becomes a drag. */
const SNAP_PIXELS = 6;

/** Lies over the plot: hover to read, drag to zoom, click or press Enter to select. */
export function TimeCursor({ label, chart, range, at, onSelect }: TimelineProps) {
  const hint = useId();
  const zone = useZone();
  const { setZoom } = useTimelineView();
  const [cursor, setCursor] = useState<Cursor>();
  const [press, setPress] = useState<{ time: number; x: number }>();
  const length = Math.max(1, range.to - range.from);
  const fraction = (time: number) => (time - range.from) / length;
  const within = (time: number) => Math.min(range.to, Math.max(range.from, time));
  const time = within(cursor?.time ?? at ?? range.to);
  const entries = cursor ? entriesAt(chart, cursor) : [];

  function locate({ currentTarget, clientX, clientY }: PointerEvent): Cursor {
    const { left, top, width } = currentTarget.getBoundingClientRect();
    const row = Math.floor((clientY - top) / LANE_HEIGHT);
    const pointer = { row, time: within(range.from + ((clientX - left) / width) * length) };
    return { row, time: within(snap(chart, pointer, (SNAP_PIXELS / width) * length)) };
  }

  function begin(event: PointerEvent) {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    setPress({ time: locate(event).time, x: event.clientX });
  }

  function finish(event: PointerEvent) {
    if (!press) return;
    setPress(undefined);
    if (Math.abs(event.clientX - press.x) <= SNAP_PIXELS) return onSelect?.(press.time);
    const end = locate(event).time;
    const from = Math.min(press.time, end);
    setCursor(undefined);
    void setZoom({ from, to: Math.max(press.time, end, from + SECOND) });
  }

  function pressKey(event: KeyboardEvent) {
    if (event.altKey || event.metaKey) return;
    if (event.key === 'Enter') return onSelect?.(time);
    if (event.key === 'Escape') return setCursor(undefined);
    const next = moveByKey(event.key, time, changeMoments(chart, range), range);
    if (next === undefined) return;
    event.preventDefault();
    setCursor({ time: next });
  }

  const spoken = entries.map(({ lane, item, ended }) => `${lane}: ${item.text}${ended ? ' ended' : ''}`);
  return (
    <>
      <div
        role="slider"
        tabIndex={0}
        aria-label={`${label}: moment`}
        aria-describedby={hint}
        aria-valuemin={range.from}
        aria-valuemax={range.to}
        aria-valuenow={time}
        aria-valuetext={[formatTime(time, zone), ...spoken].join('. ')}
        className="absolute inset-0 cursor-crosshair touch-pan-y rounded-xs select-none"
        onPointerDown={begin}
        onPointerMove={(event) => setCursor(locate(event))}
        onPointerUp={finish}
        onPointerCancel={() => setPress(undefined)}
        onPointerLeave={() => setCursor(undefined)}
        onBlur={() => setCursor(undefined)}
        onKeyDown={pressKey}
      />
      <p id={hint} hidden>
        Arrow keys move from change to change{onSelect && ', and Enter views that moment'}.
      </p>
      <div aria-hidden style={{ bottom: AXIS_HEIGHT }} className="pointer-events-none absolute inset-x-0 top-0">
        {at === within(at ?? NaN) && (
          <div
            style={{ left: `${100 * fraction(at)}%`, translate: `${-100 * fraction(at)}%` }}
            className="absolute top-full mt-1 rounded bg-past px-1.5 text-2xs/4.5 font-semibold whitespace-nowrap text-surface tabular-nums"
          >
            {formatTime(at, zone, 'clock')}
          </div>
        )}
        {cursor && (
          <div
            style={{
              left: `${100 * fraction(Math.min(time, press?.time ?? time))}%`,
              width: `${(100 * Math.abs(time - (press?.time ?? time))) / length}%`,
            }}
            className="absolute inset-y-0 bg-accent/15 ring-[0.5px] ring-accent"
          />
        )}
        {cursor && <CursorDetail cursor={cursor} fraction={fraction(time)} entries={press ? [] : entries} />}
      </div>
    </>
  );
}
