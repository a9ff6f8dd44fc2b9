import type { FindingGroup } from '@/lib/model/finding';

/** With neither, every fault. */
export type Scope = { nodes?: string[]; findings?: string[] };

/** The groups, cut down to their members within the scope. */
export function groupsWithin(groups: FindingGroup[], { nodes, findings }: Scope): FindingGroup[] {
  if (!nodes && !findings) return groups.filter(({ example }) => example.severity !== 'info');
  const [names, ids] = [new Set<string | null>(nodes), new Set(findings)];
  return groups
    .map((group) => ({
      ...group,
      members: group.members.filter(({ id, node }) => (findings ? ids.has(id) : names.has(node))),
    }))
    .filter(({ members }) => members.length > 0);
}

/** What to ask the server for. Untouched, the scope is passed on as it is, which needs no list of thousands of ids. */
export function chosenScope(scope: Scope, offered: FindingGroup[], unticked: string[]): Scope {
  const kept = offered.filter(({ key }) => !unticked.includes(key));
  if (kept.length === offered.length) return scope;
  return { nodes: scope.nodes, findings: kept.flatMap(({ members }) => members.map(({ id }) => id)) };
}
