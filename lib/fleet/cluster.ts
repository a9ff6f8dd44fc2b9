import type { Endings, Search } from '@/lib/history/reading/endings';
import type { ClusterSummary } from '@/lib/model/cluster';
import type { Finding } from '@/lib/model/finding';
import type { NodeRow } from '@/lib/model/matrix';
import type { FleetTimeline, NodeTimeline } from '@/lib/model/timeline';
import type { Snapshot } from '@/lib/views/snapshot';

/** Without `from`, it reaches `span` back from `to`, but not past the first record. */
export type TimeRange = { from?: number; to?: number; span?: number };

export interface Timelines {
  node(name: string, range: TimeRange): Promise<NodeTimeline>;
  fleet(range: TimeRange): Promise<FleetTimeline>;
  endings(nodes: string[], from: number, to: number): Promise<Endings>;
  firstMoments(searches: Search[]): Promise<(number | undefined)[]>;
  deletedAt(node: string): Promise<number | undefined>;
  /** See `History.firstSeen`. Undefined while history cannot be read. */
  firstSeen(upTo?: number): Promise<Map<string, number> | undefined>;
}

/** Whatever can be browsed under /clusters: a watched cluster, the demo or an import. */
export interface Cluster {
  readonly name: string;
  /** What history knows it by. Undefined until it has been reached once. */
  readonly key: string | undefined;
  /** An import has none. */
  readonly timelines?: Timelines;
  summary(): ClusterSummary;
  snapshot(at?: number): Promise<Snapshot>;
}

export function countState(rows: NodeRow[], findings: Finding[]): Pick<ClusterSummary, 'nodes' | 'sight' | 'findings'> {
  const sight = { live: 0, capture: 0, stale: 0, unconfirmed: 0, 'no-agent': 0, malformed: 0, 'not-covered': 0 };
  const counts = { critical: 0, warning: 0, info: 0, pending: 0, silenced: 0 };
  for (const row of rows) sight[row.sight]++;
  for (const { state, severity } of findings) counts[state === 'open' ? severity : state]++;
  return { nodes: rows.length, sight, findings: counts };
}
