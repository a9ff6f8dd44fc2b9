import { Diamond, Server, TriangleAlert } from 'lucide-react';
import { PROBE_LOOKS, SEVERITY_LOOKS } from '@/components/status/looks';
import { comparePorts, portKey, type Port } from '@/lib/model/port';
import { formatCount, plural } from '@/lib/model/count';
import type { NodeTimeline } from '@/lib/model/timeline';
import { gapMarks, type Chart, type Lane, type Mark } from './lanes';
import { countOverlaps, packRows, toSpan, touches, type Span } from './spans';

/** Past this many, ports without a finding fold like the random ones. */
const PORT_LANES = 24;
const NAMED_PIDS = 3;

type Interval = NodeTimeline['intervals'][number];
type PortLane = Lane & { port: Port; faults: Mark[]; random: boolean };

function describeOwners(owners: Interval['owners']): string {
  const names = [...new Set(owners.map(({ name }) => name))].map((name) => {
    const pids = owners.flatMap((owner) => (owner.name === name && owner.pid ? [owner.pid] : []));
    if (pids.length > NAMED_PIDS) return `${name} (${pids.length} processes)`;
    return pids.length ? `${name} (pid ${pids.join(', ')})` : name;
  });
  return names.join(', ') || 'Unknown owner';
}

function holderMark(interval: Interval): Mark {
  const probe = interval.probe && PROBE_LOOKS[interval.probe];
  return {
    ...toSpan(interval),
    text: describeOwners(interval.owners),
    detail: probe && `${probe.label}. ${probe.meaning}`,
    icon: probe?.icon,
    tone: probe?.tone === 'warning' ? 'warning' : 'neutral',
  };
}

function findingMark(finding: NodeTimeline['findings'][number]): Mark {
  const { icon, tone } = SEVERITY_LOOKS[finding.severity];
  return { ...toSpan(finding), text: finding.title, detail: finding.summary, icon, tone };
}

function eventMark({ at, seenAt, reason, count, message, warning }: NodeTimeline['events'][number]): Mark {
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
  const marks = lives.map((life, index): Mark => {
    const text = index ? 'Recreated under the same name' : 'Earlier node of this name';
    const detail = life.uid && `UID ${life.uid}`;
    return { ...toSpan(life), text, detail, icon: Server, tone: index ? 'accent' : 'neutral' };
  });
  return [{ key: 'lives', label: 'Node', shape: 'bars', marks }];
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
      marks: [],
      faults: [],
      random: true,
    };
    return lanes.get(key) ?? lanes.set(key, blank).get(key)!;
  }
  for (const interval of intervals.filter((each) => touches(toSpan(each), range))) {
    const lane = laneOf(interval);
    lane.marks.push(holderMark(interval));
    lane.random &&= !!interval.random;
  }
  for (const finding of findings.filter((each) => touches(toSpan(each), range))) {
    for (const port of finding.ports.filter((each) => each.port > 0)) laneOf(port).faults.push(findingMark(finding));
  }
  const rank = ({ faults, random }: PortLane) => (faults.length ? 0 : random ? 2 : 1);
  return [...lanes.values()].sort((a, b) => rank(a) - rank(b) || comparePorts(a.port, b.port));
}

function foldedLane(lanes: PortLane[]): Lane {
  const marks = countOverlaps(lanes.flatMap((lane) => lane.marks)).map(({ count, ...span }): Mark => ({
    ...span,
    text: plural(count, 'port'),
    tone: 'neutral',
  }));
  const label = lanes.every(({ random }) => random) ? 'Random ports' : 'Other ports';
  return { key: 'folded', label, shape: 'bars', sockets: true, marks };
}

export function nodeChart(timeline: NodeTimeline, range: Span, unfolded: boolean): Chart {
  const inRange = (marks: Mark[]) => marks.filter((mark) => touches(mark, range));
  const ports = portLanes(timeline, range);
  const foldable = ports.filter(({ faults, random }, index) => !faults.length && (random || index >= PORT_LANES));
  const findingRows = packRows(inRange(timeline.findings.map(findingMark)));
  const lanes: Lane[] = [
    ...lifeLanes(timeline.lives).map((lane) => ({ ...lane, marks: inRange(lane.marks) })),
    ...findingRows.map((marks, row): Lane => ({
      key: `findings-${row}`,
      label: 'Findings',
      shape: 'bars',
      continued: row > 0,
      marks,
    })),
    { key: 'events', label: 'Events', shape: 'pins', marks: inRange(timeline.events.map(eventMark)) },
    ...(unfolded ? ports : [...ports.slice(0, ports.length - foldable.length), foldedLane(foldable)]),
  ];
  return {
    lanes: lanes.filter(({ marks, faults }) => marks.length || faults?.length),
    gaps: gapMarks(timeline.gaps, range),
    foldable: foldable.length,
  };
}
