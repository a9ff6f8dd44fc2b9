import { entriesOf, gapsOf, type Chart, type Entry } from './lanes';
import { contains, type Span } from './spans';

/** `row` is the lane under the pointer. The keyboard has none. */
export type Cursor = { time: number; row?: number };

/** The nearest change within `distance`, so that a click beside the start of a fault lands in it. */
export function snap(time: number, changes: number[], distance: number): number {
  const near = changes.filter((change) => Math.abs(change - time) <= distance);
  return near.sort((a, b) => Math.abs(a - time) - Math.abs(b - time))[0] ?? Math.round(time);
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
