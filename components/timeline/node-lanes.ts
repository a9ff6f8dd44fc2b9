import { Diamond, Server, TriangleAlert } from 'lucide-react';
import { PROBE_STYLES, SEVERITY_STYLES } from '@/components/status/styles';
import { comparePorts, portKey, type Port } from '@/lib/model/port';
import { formatCount, plural } from '@/lib/model/count';
import type { NodeTimeline } from '@/lib/model/timeline';
import { changeLanes } from './change-lanes';
import { gapItems, type Chart, type Lane, type LaneItem } from './lanes';
import { countOverlaps, packRows, toSpan, touches, type Span } from './spans';

/** Past this many, ports without a finding fold like the random ones. */
const PORT_LANES = 24;
const NAMED_PIDS = 3;

type Interval = NodeTimeline['intervals'][number];
type PortLane = Lane & { port: Port; faults: LaneItem[]; random: boolean };

function describeOwners(owners: Interval['owners']): string {
  const names = [...new Set(owners.map(({ name }) => name))].map((name) => {
    const pids = owners.flatMap((owner) => (owner.name === name && owner.pid ? [owner.pid] : []));
    if (pids.length > NAMED_PIDS) return `${name} (${pids.length} processes)`;
    return pids.length ? `${name} (pid ${pids.join(', ')})` : name;
  });
  return names.join(', ') || 'Unknown owner';
}

function holderItem(interval: Interval): LaneItem {
  const probe = interval.probe && PROBE_STYLES[interval.probe];
  return {
    ...toSpan(interval),
    text: describeOwners(interval.owners),
    detail: probe && `${probe.label}. ${probe.meaning}`,
    icon: probe?.icon,
    tone: probe?.tone === 'warning' ? 'warning' : 'neutral',
  };
}

function findingItem(finding: NodeTimeline['findings'][number]): LaneItem {
  const { icon, tone } = SEVERITY_STYLES[finding.severity];
  return { ...toSpan(finding), text: finding.title, detail: finding.summary, icon, tone };
}

function eventItem({ at, seenAt, reason, count, message, warning }: NodeTimeline['events'][number]): LaneItem {
  return {
    ...toSpan({ from: at, to: seenAt }),
    text: count > 1 ? `${reason} ×${formatCount(count)}` : reason,
    detail: message,
    icon: warning ? TriangleAlert : Diamond,
    tone: warning ? 'warning' : 'neutral',
  };
}

/** Only for a node that was deleted or recreated. */
function lifeLanes(lives: NodeTimeline['lives']): Lane[] {
  if (lives.length < 2 && !lives[0]?.to) return [];
  const items = lives.map((life, index): LaneItem => {
    const first = lives.length > 1 ? 'Earlier node of this name' : 'Until it was deleted';
    const text = index ? 'Recreated under the same name' : first;
    const detail = life.uid && `UID ${life.uid}`;
    return { ...toSpan(life), text, detail, icon: Server, tone: index ? 'accent' : 'neutral' };
  });
  return [{ key: 'lives', label: 'Node', shape: 'bars', items }];
}

/** Ports that findings are about come first, even if nothing ever held them. */
function portLanes({ intervals, findings }: NodeTimeline, range: Span): PortLane[] {
  const lanes = new Map<string, PortLane>();
  function laneOf(port: Port): PortLane {
    const key = portKey(port);
    const blank: PortLane = {
      key,
      label: key,
      shape: 'bars',
      sockets: true,
      port,
      items: [],
      faults: [],
      random: true,
    };
    return lanes.get(key) ?? lanes.set(key, blank).get(key)!;
  }
  for (const interval of intervals.filter((each) => touches(toSpan(each), range))) {
    const lane = laneOf(interval);
    lane.items.push(holderItem(interval));
    lane.random &&= !!interval.random;
  }
  for (const finding of findings.filter((each) => touches(toSpan(each), range))) {
    for (const port of finding.ports.filter((each) => each.port > 0)) laneOf(port).faults.push(findingItem(finding));
  }
  const rank = ({ faults, random }: PortLane) => (faults.length ? 0 : random ? 2 : 1);
  return [...lanes.values()].sort((a, b) => rank(a) - rank(b) || comparePorts(a.port, b.port));
}

function foldedLane(lanes: PortLane[]): Lane {
  const items = countOverlaps(lanes.flatMap((lane) => lane.items)).map(({ count, ...span }): LaneItem => ({
    ...span,
    text: plural(count, 'port'),
    tone: 'neutral',
  }));
  const label = lanes.every(({ random }) => random) ? 'Random ports' : 'Other ports';
  return { key: 'folded', label, shape: 'bars', sockets: true, items };
}

export function nodeChart(timeline: NodeTimeline, range: Span, unfolded: boolean): Chart {
  const inRange = (items: LaneItem[]) => items.filter((item) => touches(item, range));
  const ports = portLanes(timeline, range);
  const foldable = ports.filter(({ faults, random }, index) => !faults.length && (random || index >= PORT_LANES));
  const findingRows = packRows(inRange(timeline.findings.map(findingItem)));
  const lanes: Lane[] = [
    ...lifeLanes(timeline.lives).map((lane) => ({ ...lane, items: inRange(lane.items) })),
    ...findingRows.map((items, row): Lane => ({
      key: `findings-${row}`,
      label: 'Findings',
      shape: 'bars',
      continued: row > 0,
      items,
    })),
    ...changeLanes(timeline.changes, range),
    { key: 'events', label: 'Events', shape: 'pins', items: inRange(timeline.events.map(eventItem)) },
    ...(unfolded ? ports : [...ports.slice(0, ports.length - foldable.length), foldedLane(foldable)]),
  ];
  return {
    lanes: lanes.filter(({ items, faults }) => items.length || faults?.length),
    gaps: gapItems(timeline.gaps, range),
    foldable: foldable.length,
  };
}
