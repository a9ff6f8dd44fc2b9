import { setImmediate as nextTurn } from 'node:timers/promises';
import { formatEndpoint } from '@/lib/model/address';
import { formatCount, plural } from '@/lib/model/count';
import { withoutFix, type Finding } from '@/lib/model/finding';
import type { Group } from '@/lib/model/group';
import { groupBy } from '@/lib/model/group-by';
import { lastSeenOf, type Incident } from '@/lib/model/incident';
import {
  DATED_BY,
  formatLasted,
  STILL_HELD,
  type FaultTimes,
  type GroupTimes,
  type IncidentTimes,
} from '@/lib/model/incident-times';
import { FIRST_NODES } from '@/lib/model/limits';
import { compareText } from '@/lib/model/compare-text';
import { compareNames, ownerName, qualifiedName } from '@/lib/model/names';
import type { NodeReport } from '@/lib/model/node-report';
import { samePort } from '@/lib/model/port';
import { listGroups } from './finding-groups';
import { incidentMoments, toSecond } from './incident-moments';
import { fenced, table, text } from './markdown';

const beganText = ({ began, atLeast, datedBy }: FaultTimes) =>
  `${atLeast ? 'at least since ' : ''}${toSecond(began)}${datedBy ? ` (${DATED_BY[datedBy]})` : ''}`;
const endedText = ({ ended, atLatest }: FaultTimes) => ended && `${atLatest ? 'by ' : ''}${toSecond(ended)}`;

function groupLine(times: GroupTimes, nodeCount: number, asOf: string) {
  const { atLeast, breaks, stillHeld, deletedNodes, deletedAt = '' } = times;
  const ended = endedText(times);
  return [
    atLeast ? `Present ${beganText(times)}; Portlight did not see it begin.` : `Began ${beganText(times)}.`,
    ended ? `Ended ${ended}.` : `No end seen as of ${toSecond(asOf)}.`,
    `Lasted ${formatLasted(times)}${breaks ? `, not counting ${plural(breaks.length, 'break')}` : ''}.`,
    stillHeld > 0 && `${STILL_HELD}${nodeCount > 1 ? ` on ${plural(stillHeld, 'node')}` : ''}.`,
    deletedNodes === 1 && `${nodeCount > 1 ? 'One' : 'The'} node was deleted at ${toSecond(deletedAt)}.`,
    deletedNodes > 1 && `${formatCount(deletedNodes)} nodes were deleted, the last at ${toSecond(deletedAt)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Every node of a group. Those with the same times share a row. */
function timesTable(members: Finding[], times: IncidentTimes) {
  const rows = members.map(({ id, node, subject }) => {
    const its = times.findings[id]!;
    const notes = [
      its.breaks && `came back ${plural(its.breaks.length, 'time')}`,
      its.stillHeld && 'port still taken',
      its.deletedAt && `node deleted ${toSecond(its.deletedAt)}`,
    ];
    const cells = [
      beganText(its),
      endedText(its) ?? 'no end seen',
      formatLasted(its),
      notes.filter(Boolean).join('; '),
    ];
    return { name: node ?? subject, began: its.began, cells };
  });
  const alike = groupBy(
    rows.sort((a, b) => compareText(a.began, b.began)),
    ({ cells }) => cells.join('|'),
  );
  return table(
    ['Nodes', 'Began', 'Ended', 'Lasted', 'Note'],
    Array.from(alike.values(), (same) => [
      same
        .map(({ name }) => name)
        .sort(compareNames)
        .join(', '),
      ...same[0].cells,
    ]),
  );
}

/** When it began and ended on each node, the first finding in full, and a line for each of the next few. */
function groupSection(
  { id, nodeCount, example }: Group,
  members: Finding[],
  times: IncidentTimes,
  leads: string[] = [],
) {
  const { title, node, severity, kind, summary, evidence, fix, policyRule, command } = example;
  const others = members.filter((member) => member !== example);
  const rows = others.slice(0, FIRST_NODES).map((it) => [it.node ?? '', it.summary]);
  return [
    `### ${text(node ? `${title} on ${nodeCount > 1 ? plural(nodeCount, 'node') : node}` : title)}`,
    `${severity}, \`${kind}\`, group \`${id}\``,
    groupLine(times.groups[id]!, nodeCount, times.asOf),
    members.length > 1 && timesTable(members, times),
    ...leads.map((lead) => `**Lead.** ${text(lead)}`),
    node && nodeCount > 1 && `On ${text(node)}:`,
    text(summary),
    evidence.map((item) => `- ${text(item.text)}${(item.count ?? 1) > 1 ? ` (${item.count} times)` : ''}`).join('\n'),
    `**Remedy.** ${text(withoutFix(example))}`,
    fix && fenced(fix, 'sh'),
    policyRule && fenced(policyRule, 'yaml'),
    command && fenced(command, 'sh'),
    rows.length > 0 && table(['Also on', 'What is wrong'], rows),
  ];
}

function nodeSection({ name, sight, heardAt, listeners, cells }: NodeReport, unwatchedSince?: string) {
  const rows = listeners.map(({ owners, kernel, ...socket }) => [
    `${socket.protocol} ${formatEndpoint(socket.address, socket.port)}`,
    cells.find((cell) => samePort(cell, socket))?.state ?? '',
    owners.map((owner) => `${ownerName(owner)} (${owner.pid})`).join(', ') ||
      (kernel ? (socket.device ?? 'kernel') : 'unknown'),
    [...new Set(owners.flatMap(({ pod, unit }) => (pod ? qualifiedName(pod) : (unit ?? []))))].join(', '),
  ]);
  const lastSeen = heardAt ?? (sight === 'live' ? unwatchedSince : undefined);
  return [
    `### ${text(name)} (${lastSeen ? `not current, last seen ${toSecond(lastSeen)}` : sight})`,
    rows.length ? table(['Socket', 'State', 'Owner', 'Runs in'], rows) : 'No sockets were seen.',
  ];
}

/** An incident as the start of a postmortem. */
export async function incidentMarkdown(incident: Incident, times: IncidentTimes, url: string): Promise<string> {
  const { title, cluster, asOf, author, notes, findings, nodes, omittedNodes, leads } = incident;
  const unwatchedSince = lastSeenOf(incident);
  await nextTurn();
  const moments = incidentMoments(incident, times);
  await nextTurn();
  const members = groupBy(findings, ({ group }) => group);
  const groups = listGroups(findings).flatMap((group) =>
    groupSection(group, members.get(group.id)!, times, leads?.[group.id]),
  );
  const sockets = [];
  for (const node of nodes) {
    sockets.push(...nodeSection(node, unwatchedSince));
    await nextTurn();
  }
  const blocks = [
    `# ${text(title)}`,
    `Cluster ${text(cluster)} as of ${asOf}${author ? `, frozen by ${text(author)}` : ''}. <${url}>`,
    unwatchedSince &&
      `**Not current.** Portlight could not see the cluster then. This is what it last saw, at ${unwatchedSince}.`,
    notes.length > 0 && '## Notes',
    ...notes.flatMap((note) => [
      `${note.createdAt}${note.author ? `, ${text(note.author)}` : ''}:`,
      fenced(note.text, 'text'),
    ]),
    '## Findings',
    ...(groups.length ? groups : ['None.']),
    moments.length > 0 && `## Timeline\n\n${table(['Time (UTC)', 'Node', 'What'], moments)}`,
    nodes.length > 0 && '## Nodes',
    ...sockets,
    omittedNodes > 0 && `The sockets of ${omittedNodes} more nodes were not frozen.`,
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
