import { plural } from '@/lib/model/count';
import { groupBy } from '@/lib/model/group-by';
import type { Incident } from '@/lib/model/incident';
import type { IncidentTimes } from '@/lib/model/incident-times';
import { FIRST_NODES } from '@/lib/model/limits';
import { compareText } from '@/lib/model/compare-text';
import { compareNames } from '@/lib/model/names';
import { describeChange } from '@/lib/model/node-change';
import { portKey } from '@/lib/model/port';
import type { NodeTimeline } from '@/lib/model/timeline';
import { untilItsEnd } from '@/lib/model/timeline-until';

type Moment = [at: string | null | undefined, node: string, what: string];

export const toSecond = (time: string) => time.replace(/\.\d+Z$/, 'Z');

/** What led up to the incident on one node. The incident's own findings come from its times instead. */
function leadUp(timeline: NodeTimeline, frozen: IncidentTimes['findings']): Moment[] {
  const { node, from, findings, events, intervals, gaps, lives, changes = [] } = untilItsEnd(timeline);
  const starts = new Set([from, ...lives.map((life) => life.from)]);
  const held = intervals
    .filter(({ random }) => !random)
    .flatMap((interval): Moment[] => {
      const who =
        interval.owners.map(({ name, pid }) => (pid ? `${name} (${pid})` : name)).join(', ') || 'an unknown owner';
      const what = `${portKey(interval)} by ${who}${interval.probe ? `, probe ${interval.probe}` : ''}`;
      // What was there from the start is in the node's table.
      return [
        [starts.has(interval.from) ? null : interval.from, node, `Held: ${what}`],
        [interval.to, node, `No longer held: ${what}`],
      ];
    });
  const moments: Moment[] = [
    ...findings
      .filter(({ id, to }) => to !== null || !(id in frozen))
      .flatMap(({ from, to, title }): Moment[] => [
        [from, node, `Found: ${title}`],
        [to, node, `Cleared: ${title}`],
      ]),
    ...events.map(({ at, reason, message, count }): Moment => [
      at,
      node,
      `Event ${reason}: ${message}${count > 1 ? ` (${count} times)` : ''}`,
    ]),
    ...changes.map((change): Moment => [change.at, node, describeChange(change)]),
    ...gaps.flatMap(({ from, to, cause }): Moment[] => [
      [from, node, `The ${cause} stopped watching`],
      [to, node, `The ${cause} watched again`],
    ]),
    ...lives.map(({ to }): Moment => [to, node, 'The node was deleted']),
    ...held,
  ];
  return moments.filter(([at]) => at && at >= from);
}

function faultMoments({ findings }: Incident, times: IncidentTimes): Moment[] {
  return findings.flatMap(({ id, node: name, subject, title, since }): Moment[] => {
    const { began, datedBy, breaks = [], ended, atLatest, deletedAt } = times.findings[id]!;
    const node = name ?? subject;
    return [
      [datedBy && began, node, `Earliest evidence: ${title}`],
      [since, node, `Found: ${title}`],
      ...breaks.flatMap(({ from, to }): Moment[] => [
        [from, node, `Cleared: ${title}`],
        [to, node, `Found again: ${title}`],
      ]),
      [ended === deletedAt ? null : ended, node, `${atLatest ? 'Cleared by now' : 'Cleared'}: ${title}`],
    ];
  });
}

/** The rows of an incident's timeline, up to today. What happened on many nodes in one second is one row. */
export function incidentMoments(incident: Incident, times: IncidentTimes): string[][] {
  const moments = [
    ...incident.timelines.flatMap((timeline) => leadUp(timeline, times.findings)),
    ...faultMoments(incident, times),
    ...Object.entries(times.deletedNodes).map(([node, at]): Moment => [at, node, 'The node was deleted']),
  ]
    .flatMap(([at, node, what]) => (at ? { at, node, what } : []))
    .sort((a, b) => compareText(a.at, b.at));
  return Array.from(groupBy(moments, ({ at, what }) => `${toSecond(at)} ${what}`).values(), (alike) => {
    const nodes = [...new Set(alike.map(({ node }) => node))].sort(compareNames);
    return [alike[0].at, nodes.length > FIRST_NODES ? plural(nodes.length, 'node') : nodes.join(', '), alike[0].what];
  });
}
