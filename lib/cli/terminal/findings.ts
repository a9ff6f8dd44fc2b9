import { formatCount, plural, someOf } from '@/lib/model/count';
import { compareSeverity, withoutFix, type Evidence, type Finding } from '@/lib/model/finding';
import { groupBy } from '@/lib/model/group-by';
import { portKey } from '@/lib/model/port';
import type { Page } from './page';

/** The little that printing needs, so that a manifest's collisions print as findings do. */
export type Printable = Pick<
  Finding,
  | 'group'
  | 'severity'
  | 'title'
  | 'node'
  | 'ports'
  | 'summary'
  | 'remedy'
  | 'fix'
  | 'policyRule'
  | 'command'
  | 'evidence'
> & {
  kind: string;
  state?: Finding['state'];
};

const IN_FULL = 3;
const FIELD = { indent: 4, labelWidth: 10 };

function evidenceText({ text, count, at }: Evidence): string {
  const notes = [count && count > 1 ? plural(count, 'time') : '', at ?? ''].filter(Boolean);
  return notes.length ? `${text} (${notes.join(', ')})` : text;
}

function printFinding(page: Page, { node, ports, summary, evidence, remedy, fix, policyRule, command }: Printable) {
  page.blank();
  page.paragraph(someOf(ports.map(portKey)), {
    indent: 2,
    label: `${node ?? 'The cluster'} `,
    labelStyle: 'bold',
    style: 'dim',
  });
  page.paragraph(summary, { indent: FIELD.indent });
  for (const [index, item] of evidence.entries()) {
    page.paragraph(evidenceText(item), { ...FIELD, label: index ? `${' '.repeat(FIELD.labelWidth)}-` : 'Evidence  -' });
  }
  page.paragraph(withoutFix({ remedy, fix, policyRule }), { ...FIELD, label: 'Remedy' });
  if (fix) page.command(fix, { ...FIELD, label: '' });
  if (policyRule) page.command(policyRule, { ...FIELD, label: '' });
  if (command) page.command(command, { ...FIELD, label: 'Confirm' });
}

/** Groups, worst first. The first few findings of each are given in full, and the rest by node. */
export function printFindings(page: Page, findings: Printable[], totalNodes?: number) {
  const groups = groupBy(findings.toSorted(compareSeverity), ({ group, state }) => `${group} ${state}`);
  for (const members of groups.values()) {
    const { severity, state = 'open', title, kind } = members[0];
    const nodes = new Set(members.flatMap(({ node }) => node ?? [])).size;
    const among =
      totalNodes && totalNodes > 1 ? `${formatCount(nodes)} of ${plural(totalNodes, 'node')}` : plural(nodes, 'node');
    const where = nodes > 1 || (nodes === 1 && (totalNodes ?? 1) > 1) ? ` on ${among}` : '';
    page.blank();
    page.paragraph(`${title}${where} (${state === 'open' ? kind : `${kind}, ${state}`})`, {
      label: severity.toUpperCase(),
      labelStyle: severity,
      style: 'bold',
    });
    for (const finding of members.slice(0, IN_FULL)) printFinding(page, finding);
    const others = members.slice(IN_FULL).map(({ node, summary }) => node ?? summary);
    if (others.length) {
      page.blank();
      page.paragraph(`Also: ${someOf(others, 40)}. --output json gives each in full.`, { indent: 2 });
    }
  }
}
