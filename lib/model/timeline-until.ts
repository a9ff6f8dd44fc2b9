import type { FleetTimeline, NodeTimeline } from './timeline';

/** History also knows when a span ended after the range. Without what began later, that end would look like the last one. */
const lasting = <Span extends { to: string | null }>(spans: Span[], end: string): Span[] =>
  spans.map((span) => (span.to !== null && span.to > end ? { ...span, to: null } : span));

/** A timeline as it stood at its own end. */
export function untilItsEnd<T extends NodeTimeline | FleetTimeline>(timeline: T): T {
  const { to } = timeline;
  const gaps = lasting(timeline.gaps, to);
  if (!('node' in timeline)) return { ...timeline, gaps };
  return {
    ...timeline,
    gaps,
    lives: lasting(timeline.lives, to),
    intervals: lasting(timeline.intervals, to),
    findings: lasting(timeline.findings, to),
    events: timeline.events.map((event) => (event.seenAt > to ? { ...event, seenAt: to } : event)),
  };
}
