import { compareSeverity, FINDING_KINDS, type Finding, type FindingGroup } from '@/lib/model/finding';
import { groupBy } from '@/lib/model/group-by';
import { compareNames } from '@/lib/model/names';
import { digest } from './digest';

const STATE_ORDER: Finding['state'][] = ['open', 'pending', 'silenced'];

const compareUrgency = (a: Finding, b: Finding) =>
  STATE_ORDER.indexOf(a.state) - STATE_ORDER.indexOf(b.state) || compareSeverity(a, b);

export const sortFindings = (findings: Finding[]) =>
  findings.toSorted(
    (a, b) =>
      compareUrgency(a, b) ||
      FINDING_KINDS.indexOf(a.kind) - FINDING_KINDS.indexOf(b.kind) ||
      compareNames(a.node ?? '', b.node ?? '') ||
      a.id.localeCompare(b.id),
  );

/** Folds findings by cause. Among equally urgent groups, the one on the most nodes comes first. */
export function groupFindings(findings: Finding[]): FindingGroup[] {
  const groups = groupBy(
    sortFindings(findings),
    ({ kind, title, severity, state }) => `${kind} ${severity} ${state} ${title}`,
  );
  return [...groups]
    .map(([cause, members]) => ({
      key: digest(cause),
      example: members[0],
      members: members.map(({ id, node }) => ({ id, node })),
      since: members.flatMap(({ since }) => since ?? []).sort()[0],
    }))
    .sort((a, b) => compareUrgency(a.example, b.example) || b.members.length - a.members.length);
}
