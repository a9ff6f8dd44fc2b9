import type { LucideIcon } from 'lucide-react';
import type { Tone } from '@/components/ui/tone';
import type { Gap } from '@/lib/model/timeline';
import { toSpan, touches, type Span } from './spans';

/** Something that lasted, or happened. The chart, its tooltip and the table all show these. */
export type LaneItem = Span & { text: string; detail?: string; tone: Tone; icon?: LucideIcon; count?: number };

export type Lane = {
  key: string;
  label: string;
  /** `bars` carry their text; `pins` stand at their first and last occurrence; `steps` rise with their count. */
  shape: 'bars' | 'pins' | 'steps';
  items: LaneItem[];
  /** It shows sockets, which are unknown while the agent is silent too. */
  sockets?: boolean;
  /** The label is that of the lane above. */
  continued?: boolean;
  /** When findings were about this lane's port. They are drawn behind its items. */
  faults?: LaneItem[];
  /** A word beside the label. */
  aside?: string;
};

export type GapItem = LaneItem & Pick<Gap, 'cause'>;

/** All that a timeline draws. `foldable` counts the ports that get a lane only on request. */
export type Chart = { lanes: Lane[]; gaps: GapItem[]; foldable?: number };

export type TimelineProps = {
  label: string;
  chart: Chart;
  range: Span;
  empty: string;
  /** The selected moment. */
  at?: number;
  onSelect?: (time: number) => void;
};

const GAP_DETAIL = { server: 'Portlight was not watching.', agent: 'The node’s agent was not reporting.' };

export const gapItems = (gaps: Gap[], range: Span): GapItem[] =>
  gaps
    .map((gap): GapItem => ({ ...toSpan(gap), cause: gap.cause, text: 'Unknown', tone: 'neutral' }))
    .map((gap) => ({ ...gap, detail: GAP_DETAIL[gap.cause] }))
    .filter((gap) => touches(gap, range));

export const gapsOf = (lane: Lane, gaps: GapItem[]) => gaps.filter(({ cause }) => cause === 'server' || lane.sockets);

export type Entry = { lane: string; item: LaneItem; pin?: boolean };

/** The last moment that shows an item which has ended. At a bar's `to`, its successor is already there. */
export const lastMoment = ({ item, pin }: Entry) => (pin ? item.to : item.to - 1);

export const entriesOf = ({ lanes, gaps }: Chart): Entry[] => [
  ...lanes.flatMap(({ label, items, shape }) => items.map((item) => ({ lane: label, item, pin: shape === 'pins' }))),
  ...gaps.map((item) => ({ lane: item.cause === 'server' ? 'Everything' : 'All ports', item })),
];

/** The moments within the range at which something began or ended, in order. */
export function changeMoments(chart: Chart, range: Span): number[] {
  const ends = new Set(entriesOf(chart).flatMap(({ item }) => [item.from, item.to]));
  return [...ends].filter((time) => time >= range.from && time <= range.to).sort((a, b) => a - b);
}
