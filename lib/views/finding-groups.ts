import { compareSeverity, FINDING_KINDS, type Finding, type FindingGroup } from '@/lib/model/finding';
import type { Group, GroupInState } from '@/lib/model/group';
import { groupBy } from '@/lib/model/group-by';
import { FIRST_NODES } from '@/lib/model/limits';
import { compareNames } from '@/lib/model/names';
import { uniqueDigests } from './digest';

const STATE_ORDER: Finding['state'][] = ['open', 'pending', 'silenced'];

export type SortKey = Pick<Finding, 'state' | 'severity' | 'kind' | 'node' | 'id'>;

const compareUrgency = (a: SortKey, b: SortKey) =>
  STATE_ORDER.indexOf(a.state) - STATE_ORDER.indexOf(b.state) || compareSeverity(a, b);

export const byNode = (a: SortKey, b: SortKey) => compareNames(a.node ?? '', b.node ?? '') || a.id.localeCompare(b.id);

export const worstFirst = (a: SortKey, b: SortKey) =>
  compareUrgency(a, b) || FINDING_KINDS.indexOf(a.kind) - FINDING_KINDS.indexOf(b.kind) || byNode(a, b);

export const sortFindings = (findings: Finding[]) => findings.toSorted(worstFirst);

/** One entry for each group and state, with every member. Among equally urgent ones, the largest comes first. */
export function groupFindings(findings: Finding[]): FindingGroup[] {
  const keyOf = uniqueDigests();
  return Array.from(groupBy(sortFindings(findings), ({ group, state }) => group + state).values(), (members) => {
    const [example] = members;
    return {
      // Links made by release 0.1 hold this key, so it is still made from the title.
      key: keyOf(`${example.kind} ${example.severity} ${example.state} ${example.title}`, example.group),
      example,
      members: members.map(({ id, node }) => ({ id, node })),
      since: earliest(members),
    };
  }).sort((a, b) => compareUrgency(a.example, b.example) || b.members.length - a.members.length);
}

const earliest = (items: { since?: string }[]) => items.flatMap(({ since }) => since ?? []).sort()[0];

function merge(parts: [FindingGroup, ...FindingGroup[]]): Group {
  const { example } = parts[0];
  const members = parts.flatMap((part) => part.members);
  const nodes = [...new Set(members.flatMap(({ node }) => node ?? []))];
  return {
    id: example.group,
    kind: example.kind,
    severity: example.severity,
    title: example.title,
    nodeCount: nodes.length,
    findingCount: members.length,
    states: Object.fromEntries(parts.map((part) => [part.example.state, part.members.length])),
    since: earliest(parts),
    firstNodes: nodes.slice(0, FIRST_NODES),
    example,
  };
}

export const countMembers = (part: FindingGroup): GroupInState => ({ key: part.key, ...merge([part]) });

/** Each group once, the most urgent first. */
export const listGroups = (findings: Finding[]): Group[] =>
  Array.from(groupBy(groupFindings(findings), ({ example }) => example.group).values(), merge);
