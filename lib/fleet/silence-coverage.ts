import { compareSeverity, type Finding } from '@/lib/model/finding';
import { groupBy } from '@/lib/model/group-by';
import { compareNames } from '@/lib/model/names';
import type { ListedSilence } from '@/lib/model/silence';

const MAX_LISTED = 10;

export const nodesOf = (findings: Finding[]) => [...new Set(findings.flatMap(({ node }) => node ?? []))];

/** Sums up the findings under a silence, in a size that does not grow with the fleet. */
export function coverageOf(findings: Finding[]): ListedSilence['covers'] {
  const groups = [...groupBy(findings, ({ group }) => group).values()].sort(
    (a, b) => b.length - a.length || compareSeverity(a[0], b[0]),
  );
  return {
    findingCount: findings.length,
    nodeCount: nodesOf(findings).length,
    groupCount: groups.length,
    groups: groups.slice(0, MAX_LISTED).map((members) => {
      const [{ group: id, title, severity }] = members;
      const nodes = nodesOf(members).sort(compareNames);
      return { id, title, severity, nodeCount: nodes.length, nodes: nodes.slice(0, MAX_LISTED) };
    }),
  };
}
