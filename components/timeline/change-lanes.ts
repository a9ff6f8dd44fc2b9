import { ArrowBigUp, Package, Power } from 'lucide-react';
import { formatCount, plural } from '@/lib/model/count';
import { describeChange, type NodeChange } from '@/lib/model/node-change';
import type { FleetTimeline, NodeTimeline } from '@/lib/model/timeline';
import type { Lane, LaneItem } from './lanes';
import { toSpan, touches, type Span } from './spans';

const LANES = [
  { label: 'Rollouts', icon: Package, types: ['rollout'] },
  { label: 'Upgrades', icon: ArrowBigUp, types: ['upgrade', 'new-version'] },
  { label: 'Reboots', icon: Power, types: ['reboot'] },
];

type Change = NonNullable<NodeTimeline['changes'] | FleetTimeline['changes']>[number];

function textOf(change: NodeChange, count: number) {
  if (count === 1) return describeChange(change);
  return change.type === 'reboot'
    ? `${formatCount(count)} reboots`
    : `${describeChange(change)}, on ${plural(count, 'node')}`;
}

/** A lane for each sort of routine work that took place in the range. */
export const changeLanes = (changes: Change[] = [], range: Span): Lane[] =>
  LANES.flatMap(({ label, icon, types }): Lane[] => {
    const items = changes
      .filter(({ type }) => types.includes(type))
      .map((change): LaneItem => {
        const { from, to, count } = 'at' in change ? { from: change.at, to: change.at, count: 1 } : change;
        return { ...toSpan({ from, to }), text: textOf(change, count), icon, tone: 'accent' };
      })
      .filter((item) => touches(item, range));
    return items.length ? [{ key: label, label, shape: 'pins', items }] : [];
  });
