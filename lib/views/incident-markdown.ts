import { setImmediate as nextTurn } from 'node:timers/promises';
import { formatEndpoint } from '@/lib/model/address';
import { formatCount, plural } from '@/lib/model/count';
import { withoutFix, type Finding } from '@/lib/model/finding';
import type { Group } from '@/lib/model/group';
import { groupBy } from '@/lib/model/group-by';
import type { Incident } from '@/lib/model/incident';
import { FIRST_NODES } from '@/lib/model/limits';
import { ownerName, qualifiedName } from '@/lib/model/names';
import type { NodeReport } from '@/lib/model/node-report';
import { portKey, samePort } from '@/lib/model/port';
import type { NodeTimeline } from '@/lib/model/timeline';
import { listGroups } from './finding-groups';

/** One line in which nothing can open a link, tag, list, table cell or emphasis. */
const text = (value: string) =>
  value
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[\\`*_[\]<>|&~#!$]/g, '\\$&')
    .replace(/^[-+=]/, '\\$&')
    .replace(/^(\d+)([.)])/, '$1\\$2');

function fenced(code: string, language: string) {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${code}\n${fence}`;
}

function table(header: string[], rows: string[][]) {
  const line = (cells: string[]) => `| ${cells.join(' | ')} |`;
  return [line(header), line(header.map(() => '---')), ...rows.map((row) => line(row.map(text)))].join('\n');
}

/** The first finding in full, a line for each of the next few, and the names of all other nodes. */
function groupSection({ id, nodeCount, since, example }: Group, members: Finding[]) {
  const { title, node, severity, kind, summary, evidence, fix, policyRule, command } = example;
  const others = members.filter((member) => member !== example);
  const rows = others.slice(0, FIRST_NODES).map((it) => [it.node ?? '', it.since ?? '', it.summary]);
  const rest = others.slice(FIRST_NODES).map((it) => it.node ?? it.subject);
  return [
    `### ${text(node ? `${title} on ${nodeCount > 1 ? plural(nodeCount, 'node') : node}` : title)}`,
    `${severity}, \`${kind}\`, group \`${id}\`${since ? `, since ${since}` : ''}`,
    node && nodeCount > 1 && `On ${text(node)}:`,
    text(summary),
    evidence.map((item) => `- ${text(item.text)}${(item.count ?? 1) > 1 ? ` (${item.count} times)` : ''}`).join('\n'),
    `**Remedy.** ${text(withoutFix(example))}`,
    fix && fenced(fix, 'sh'),
    policyRule && fenced(policyRule, 'yaml'),
    command && fenced(command, 'sh'),
    rows.length > 0 && table(['Also on', 'Since', 'What is wrong'], rows),
    rest.length > 0 && `And ${formatCount(rest.length)} more: ${text(rest.join(', '))}`,
  ];
}

function nodeSection({ name, sight, listeners, cells }: NodeReport) {
  const rows = listeners.map(({ owners, kernel, ...socket }) => [
    `${socket.protocol} ${formatEndpoint(socket.address, socket.port)}`,
    cells.find((cell) => samePort(cell, socket))?.state ?? '',
    owners.map((owner) => `${ownerName(owner)} (${owner.pid})`).join(', ') ||
      (kernel ? (socket.device ?? 'kernel') : 'unknown'),
    [...new Set(owners.flatMap(({ pod, unit }) => (pod ? qualifiedName(pod) : (unit ?? []))))].join(', '),
  ]);
  return [
    `### ${text(name)} (${sight})`,
    rows.length ? table(['Socket', 'State', 'Owner', 'Runs in'], rows) : 'No sockets were seen.',
  ];
}

function timelineRows({ node, from, findings, events, intervals, gaps, lives }: NodeTimeline): string[][] {
  const starts = new Set([from, ...lives.map((life) => life.from)]);
  const held = intervals
    .filter(({ random }) => !random)
    .flatMap((interval) => {
      const who =
        interval.owners.map(({ name, pid }) => (pid ? `${name} (${pid})` : name)).join(', ') || 'an unknown owner';
      const what = `${portKey(interval)} by ${who}${interval.probe ? `, probe ${interval.probe}` : ''}`;
      // What was there from the start is in the node's table.
      return [
        [starts.has(interval.from) ? null : interval.from, `Held: ${what}`],
        [interval.to, `No longer held: ${what}`],
      ];
    });
  return [
    ...findings.flatMap((finding) => [
      [finding.from, `Found: ${finding.title}`],
      [finding.to, `Cleared: ${finding.title}`],
    ]),
    ...events.map(({ at, reason, message, count }) => [
      at,
      `Event ${reason}: ${message}${count > 1 ? ` (${count} times)` : ''}`,
    ]),
    ...gaps.flatMap((gap) => [
      [gap.from, `The ${gap.cause} stopped watching`],
      [gap.to, `The ${gap.cause} watched again`],
    ]),
    ...held,
  ].flatMap(([at, what]) => (at && what && at >= from ? [[at, node, what]] : []));
}

/** An incident as the start of a postmortem. */
export async function incidentMarkdown(incident: Incident, url: string): Promise<string> {
  const { title, cluster, asOf, author, notes, findings, nodes, omittedNodes, timelines } = incident;
  const moments = timelines.flatMap(timelineRows).sort((a, b) => a[0]!.localeCompare(b[0]!));
  const members = groupBy(findings, ({ group }) => group);
  const groups = listGroups(findings).flatMap((group) => groupSection(group, members.get(group.id)!));
  const sockets = [];
  for (const node of nodes) {
    sockets.push(...nodeSection(node));
    await nextTurn();
  }
  const blocks = [
    `# ${text(title)}`,
    `Cluster ${text(cluster)} as of ${asOf}${author ? `, frozen by ${text(author)}` : ''}. <${url}>`,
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
