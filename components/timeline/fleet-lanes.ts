import type { FindingKind } from '@/lib/model/finding';
import { formatCount, plural } from '@/lib/model/count';
import type { FleetTimeline } from '@/lib/model/timeline';
import { changeLanes } from './change-lanes';
import { gapItems, type Chart, type Lane, type LaneItem } from './lanes';
import { toSpan, touches, type Span } from './spans';

const CRITICAL: string[] = [
  'duplicate-owner',
  'port-conflict',
  'missing-component',
  'stale-forward',
] satisfies FindingKind[];

function kindItems(points: FleetTimeline['points'], kind: FindingKind): LaneItem[] {
  const changes = points.filter(({ nodes }, index) => (nodes[kind] ?? 0) !== (points[index - 1]?.nodes[kind] ?? 0));
  const tone = CRITICAL.includes(kind) ? 'critical' : 'warning';
  return changes.flatMap(({ at, nodes: { [kind]: count } }, index) => {
    const span = toSpan({ from: at, to: changes[index + 1]?.at ?? null });
    return count ? [{ ...span, count, text: plural(count, 'node'), tone }] : [];
  });
}

/** A lane for each kind rather than a stack, in which a node with two kinds of fault would count twice. */
export function fleetChart({ points, gaps, changes }: FleetTimeline, range: Span): Chart {
  const kinds = [...new Set(points.flatMap(({ nodes }) => Object.keys(nodes) as FindingKind[]))];
  const lanes = kinds
    .sort((a, b) => Number(CRITICAL.includes(b)) - Number(CRITICAL.includes(a)) || a.localeCompare(b))
    .map((kind): Lane => {
      const items = kindItems(points, kind).filter((item) => touches(item, range));
      return { key: kind, label: kind, shape: 'steps', items, aside: `peak ${formatCount(peakOf(items))}` };
    });
  return {
    lanes: [...lanes.filter(({ items }) => items.length > 0), ...changeLanes(changes, range)],
    gaps: gapItems(gaps, range),
  };
}

export const peakOf = (items: LaneItem[]) => items.reduce((peak, { count = 0 }) => Math.max(peak, count), 0);
