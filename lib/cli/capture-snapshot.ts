import type { Catalog } from '@/lib/catalog/catalog';
import { poolOf } from '@/lib/diagnosis/pool';
import { isFault, type Finding } from '@/lib/model/finding';
import type { ClusterFacts } from '@/lib/model/node-view';
import { toTime } from '@/lib/model/primitives';
import { sortFindings } from '@/lib/views/finding-groups';
import { commonOf } from '@/lib/views/leads/common';
import { nodeRow } from '@/lib/views/node-row';
import { labelsByNode, type Snapshot } from '@/lib/views/snapshot';
import { leadsOfWorst } from './terminal/findings';

type Settings = { catalog: Catalog; poolLabel?: string };

export function captureSnapshot(
  { nodes, services }: ClusterFacts,
  findings: Finding[],
  { catalog, poolLabel }: Settings,
): Snapshot {
  return {
    moment: { asOf: toTime(Date.now()), past: false },
    rows: nodes.map((view) => nodeRow(view, poolOf(view, poolLabel), catalog)),
    findings,
    services,
    labels: async () => labelsByNode(nodes),
    async views(names) {
      const wanted = names && new Set(names);
      return nodes.filter(({ name }) => wanted?.has(name) ?? true);
    },
  };
}

/** What the nodes of a capture's worst groups have in common. */
export function captureLeads(facts: ClusterFacts, findings: Finding[], settings: Settings) {
  let snapshot: Snapshot | undefined;
  const groups = sortFindings(findings.filter(isFault)).map(({ group }) => group);
  return leadsOfWorst(groups, (group) => commonOf((snapshot ??= captureSnapshot(facts, findings, settings)), group));
}
