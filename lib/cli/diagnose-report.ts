import { formatCount, plural, someOf } from '@/lib/model/count';
import { isFault, SEVERITIES, type Finding } from '@/lib/model/finding';
import { groupBy } from '@/lib/model/group-by';
import { describeReplaced, describeSkipped, setAsideSource, type CaptureReport } from '@/lib/model/import';
import type { Lead } from '@/lib/model/lead';
import type { NodeView } from '@/lib/model/node-view';
import { printFindings } from './terminal/findings';
import type { Page } from './terminal/page';
import { printPolicyNotes, type PolicyNotes } from './terminal/policy';

export type Diagnosis = { nodes: NodeView[]; findings: Finding[]; report: CaptureReport; policy?: PolicyNotes };

const MAX_ROWS = 30;

export function printFaultCount(page: Page, findings: Finding[], seen: string) {
  const counts = SEVERITIES.map((severity) => [
    findings.filter((found) => found.severity === severity).length,
    severity,
  ]);
  const bySeverity = counts.filter(([count]) => count).map((pair) => pair.join(' '));
  page.paragraph(`${plural(findings.length, 'finding')} (${bySeverity.join(', ')}) in ${seen}.`, { style: 'bold' });
}

function printHeadline(page: Page, { nodes, findings, report }: Diagnosis) {
  const seen = nodes.length ? `the input, which covers ${plural(nodes.length, 'node')}` : 'the input';
  if (findings.some(isFault)) return printFaultCount(page, findings, seen);
  const partial = nodes.filter(({ sight, complete }) => sight !== 'not-covered' && !complete.tcp).length;
  const unreadable = report.notUnderstood.some(({ suspect }) => suspect);
  const setAside = (report.setAside ?? []).reduce((sum, { count }) => sum + count, 0);
  if (setAside)
    page.paragraph(`No finding in ${seen}, but ${plural(setAside, 'bind error was', 'bind errors were')} set aside.`, {
      style: 'bold',
    });
  else page.paragraph(`No faults in ${seen}.`, { style: partial || unreadable || report.replaced ? 'bold' : 'ok' });
  if (partial)
    page.paragraph(`That is no proof of health: there is no whole socket listing of ${plural(partial, 'node')}.`);
  if (unreadable) page.paragraph('Some lines that look like data could not be read.');
  if (report.unknowns.length) page.paragraph('What the input does not show is under Unknown.');
}

export function printUnseen(page: Page, unseen: { node: string; reason: string }[]) {
  if (unseen.length) page.heading('Not seen');
  for (const [reason, alike] of groupBy(unseen, ({ reason }) => reason)) {
    page.paragraph(someOf(alike.map(({ node }) => node)), { indent: 2, label: '-', style: 'warning' });
    page.paragraph(reason, { indent: 4 });
  }
}

function printPorts(page: Page, { ports = [] }: CaptureReport) {
  for (const [name, answers] of groupBy(ports, ({ protocol, port }) => (protocol ? `${protocol}/${port}` : port))) {
    page.heading(`Port ${name}`);
    const lines = answers.flatMap(({ node, uses }) => uses.map((use) => `${node}: ${use}`));
    for (const line of lines.slice(0, MAX_ROWS)) page.paragraph(line, { indent: 2, label: '-' });
    if (lines.length > MAX_ROWS)
      page.paragraph(`and ${formatCount(lines.length - MAX_ROWS)} more, with -o json`, { indent: 2 });
  }
}

function printSetAside(page: Page, { setAside = [] }: CaptureReport) {
  if (!setAside.length) return;
  page.heading('Bind errors set aside');
  for (const entry of setAside) {
    page.paragraph(`${setAsideSource(entry)}: ${entry.message}`, { indent: 2, label: '-', style: 'warning' });
    page.paragraph(`Set aside because ${entry.reason}.`, { indent: 4 });
  }
  if (setAside.some(({ port }) => port === undefined))
    page.paragraph('If you know the port, give it with --port.', { indent: 2 });
}

function printNotUnderstood(page: Page, { notUnderstood, moreNotUnderstood }: CaptureReport) {
  if (!notUnderstood.length) return;
  page.heading('Not understood');
  const shown = [...notUnderstood].sort((a, b) => Number(b.suspect) - Number(a.suspect)).slice(0, MAX_ROWS);
  for (const { file, line, lastLine, reason, suspect } of shown) {
    const lines = lastLine > line ? `${line}-${lastLine}` : line;
    page.paragraph(`${file}:${lines}: ${reason}`, { indent: 2, style: suspect ? 'warning' : undefined });
  }
  const more = notUnderstood.length - shown.length + moreNotUnderstood;
  if (more) page.paragraph(`and ${plural(more, 'more place')}`, { indent: 2 });
}

/** A bundle's paths would push the table's other columns off the screen. */
function sharedFolder(files: string[]): string {
  let folder = files[0]?.replace(/[^/]*$/, '') ?? '';
  while (!files.every((file) => file.startsWith(folder))) folder = folder.replace(/[^/]*\/$/, '');
  return folder.length > 30 ? folder : '';
}

export function printDiagnosis(page: Page, diagnosis: Diagnosis, leads?: Map<string, Lead[]>): string {
  const { nodes, findings, report } = diagnosis;
  printHeadline(page, diagnosis);
  for (const replaced of report.replaced?.slice(0, MAX_ROWS) ?? [])
    page.paragraph(describeReplaced(replaced), { style: 'warning' });
  printFindings(page, findings, nodes.length, { leads });
  printPolicyNotes(page, diagnosis.policy);

  printUnseen(
    page,
    nodes.flatMap(({ name, problem }) => (problem ? { node: name, reason: problem } : [])),
  );
  printPorts(page, report);
  printSetAside(page, report);

  page.heading('Read');
  const folder = sharedFolder(report.read.slice(0, MAX_ROWS).map(({ file }) => file));
  if (folder) page.paragraph(`In ${folder}`, { indent: 2 });
  const rows = report.read
    .slice(0, MAX_ROWS)
    .map(({ file, format, node, count }) => [file.slice(folder.length), format, formatCount(count), node ?? '']);
  page.table(['FILE', 'WHAT', 'COUNT', 'NODE'], rows, { indent: 2 });
  if (report.read.length > rows.length)
    page.paragraph(`and ${plural(report.read.length - rows.length, 'more part')}`, { indent: 2 });
  if (report.skipped) page.paragraph(describeSkipped(report.skipped), { indent: 2 });

  printNotUnderstood(page, report);

  if (report.unknowns.length) page.heading('Unknown');
  for (const { nodes: names, question, command } of report.unknowns) {
    page.paragraph(names.length ? `${someOf(names, 6)}: ${question}` : question, { indent: 2, label: '-' });
    page.command(command, { indent: 4, label: 'Run' });
  }
  return page.toString();
}
