import { entriesOf, gapsOf, type Chart, type Entry } from './lanes';
import { contains, type Span } from './spans';

/** `row` is the lane under the pointer. The keyboard has none. */
export type Cursor = { time: number; row?: number };

/**
 * The nearest start within `distance`, so that a click beside a short fault lands in it. It never leaves a bar that is
 * under the pointer: a click inside the old owner's bar, next to a handover, is about the old owner.
 */
export function snap(chart: Chart, pointer: Required<Cursor>, distance: number): number {
  const time = Math.round(pointer.time);
  const lane = chart.lanes[pointer.row];
  const pins = lane?.shape === 'pins';
  const under = pins ? [] : entriesAt(chart, { ...pointer, time });
  const near = (lane?.items ?? [])
    .flatMap(({ from, to }) => (pins ? [from, to] : [from]))
    .filter((start) => Math.abs(start - time) <= distance && under.every(({ item }) => contains(item, start)));
  return near.sort((a, b) => Math.abs(a - time) - Math.abs(b - time))[0] ?? time;
}

/** Where a key moves the cursor: from change to change. Nothing, for any other key. */
export function moveByKey(key: string, time: number, changes: number[], range: Span): number | undefined {
  return {
    ArrowLeft: changes.findLast((change) => change < time) ?? range.from,
    ArrowRight: changes.find((change) => change > time) ?? range.to,
    Home: range.from,
    End: range.to,
  }[key];
}

export type EntryAtCursor = Entry & { ended?: boolean };

/** What lies under the pointer or, for the keyboard, what changed at that moment. */
export function entriesAt(chart: Chart, { time, row }: Cursor): EntryAtCursor[] {
  if (row === undefined) {
    const entries = entriesOf(chart);
    const ended = entries.filter(({ item }) => item.to === time && item.from < time);
    return [...entries.filter(({ item }) => item.from === time), ...ended.map((entry) => ({ ...entry, ended: true }))];
  }
  const lane = chart.lanes[row];
  const gap = (lane ? gapsOf(lane, chart.gaps) : chart.gaps).find((each) => contains(each, time));
  const items = [...(lane?.items ?? []), ...(lane?.faults ?? [])];
  const isUnder = (item: Span) => contains(item, time) || (lane?.shape === 'pins' && item.to === time);
  const under = gap ? [gap] : items.filter(isUnder);
  return under.map((item) => ({ lane: lane?.label ?? '', item }));
}
