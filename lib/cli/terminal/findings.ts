import { formatCount, plural, someOf } from '@/lib/model/count';
import { compareSeverity, withoutFix, type Evidence, type Finding } from '@/lib/model/finding';
import { groupBy } from '@/lib/model/group-by';
import type { Lead } from '@/lib/model/lead';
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
} & Partial<Pick<Finding, 'id' | 'state' | 'since' | 'silence'>>;

type Extras = {
  leads?: Map<string, Lead[]>;
  /** The address of a group's screen. With it, findings are a server's, and their ids and ages are given too. */
  link?(group: string): string;
};

const IN_FULL = 3;
/** Leads take a request or a pass over the fleet for each group. */
const GROUPS_WITH_LEADS = 10;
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

function printRecord(page: Page, { id, state, since, silence }: Printable) {
  page.paragraph(`${id}, ${state}${since ? `, since ${since}` : ''}`, { ...FIELD, label: 'Finding' });
  if (!silence) return;
  const by = silence.author ? ` by ${silence.author}` : '';
  page.paragraph(`${silence.reason} (${silence.id}${by}, until ${silence.expiresAt})`, { ...FIELD, label: 'Silence' });
}

/** The leads of the first few of these groups. */
export async function leadsOfWorst(groups: string[], read: (group: string) => Promise<Lead[]>) {
  const leads = new Map<string, Lead[]>();
  for (const group of [...new Set(groups)].slice(0, GROUPS_WITH_LEADS)) leads.set(group, await read(group));
  return leads;
}

/** Groups, worst first. The first few findings of each are given in full, and the rest by node. */
export function printFindings(page: Page, findings: Printable[], totalNodes?: number, { leads, link }: Extras = {}) {
  const groups = groupBy(findings.toSorted(compareSeverity), ({ group, state }) => `${group} ${state}`);
  for (const members of groups.values()) {
    const { severity, state = 'open', title, kind, group } = members[0];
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
    for (const { text } of leads?.get(group) ?? []) page.paragraph(`${text}.`, { indent: 2, label: 'Lead:' });
    if (link) page.command(link(group), { indent: 2, label: 'Link:' });
    for (const finding of members.slice(0, IN_FULL)) {
      printFinding(page, finding);
      if (link) printRecord(page, finding);
    }
    const others = members.slice(IN_FULL).map(({ node, summary }) => node ?? summary);
    if (others.length) {
      page.blank();
      page.paragraph(`Also: ${someOf(others, 40)}. --output json gives each in full.`, { indent: 2 });
    }
  }
}
