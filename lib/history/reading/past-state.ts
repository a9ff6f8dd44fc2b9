import type { Finding } from '@/lib/model/finding';
import type { NodeRow } from '@/lib/model/matrix';
import type { Labels } from '@/lib/model/names';
import type { FactsVisitor } from '@/lib/model/node-facts';
import type { NodeView } from '@/lib/model/node-view';
import { unwatchedSince, type StoredCluster } from './gaps';
import { pagesAt } from './pages-at';
import { digestOf, unescapeText, unpack, unpackText } from '@/lib/history/database/encoding';
import type { PastState } from '@/lib/history/history';
import { fromStoredLabels } from '@/lib/history/database/stored-labels';
import { rowReader } from '@/lib/history/database/stored-row';
import type { PatternCell, StoredFinding, StoredRow } from '@/lib/history/database/stored-shapes';
import { withGroup } from '@/lib/model/group-id';
import { WHOLE_CLUSTER } from '@/lib/history/database/tables';
import { valueAt } from '@/lib/history/database/versions';

const STATE_TABLES = ['node_rows', 'findings'] as const;
const DIGESTS_A_TURN = 1000;
const ROWS_A_TURN = 200;
const VIEWS_A_TURN = 50;

const parseFindings = (json: string) => (JSON.parse(json) as StoredFinding[]).map(withGroup);

async function addPatterns({ queries }: StoredCluster, known: Map<string, PatternCell[]>, rows: StoredRow[]) {
  const missing = [...new Set(rows.map(({ pattern }) => pattern))].filter((pattern) => !known.has(pattern));
  if (missing.length === 0) return;
  const found = await queries.selectFrom('patterns').selectAll().where('pattern', 'in', missing).execute();
  for (const { pattern, cells } of found) known.set(pattern, JSON.parse(cells));
}

/** A node's row and findings at one moment, with the digests under which they are stored. */
type NodeAt = { digests: string; row?: NodeRow; findings: Finding[] };
/** By stored name, in the database's order. */
export type NodesAt = Map<string, NodeAt | undefined>;

/** Every node at a moment, with what `earlier` has for those that are the same there. */
async function sameAs(earlier: NodesAt, cluster: StoredCluster, at: number): Promise<NodesAt> {
  const nodes: NodesAt = new Map();
  for await (const page of pagesAt(cluster, at, STATE_TABLES, DIGESTS_A_TURN, { column: 'digest' })) {
    for (const { subject, node_rows, findings } of page) {
      const known = earlier.get(subject);
      nodes.set(subject, known?.digests === `${node_rows} ${findings}` ? known : undefined);
    }
  }
  return nodes;
}

/** Between two moments most nodes are the same, so those of an `earlier` call are not read again. */
export async function stateAt(cluster: StoredCluster, at: number, earlier?: NodesAt) {
  const nodes: NodesAt = earlier ? await sameAs(earlier, cluster, at) : new Map();
  const names = earlier && [...nodes.keys()].filter((subject) => !nodes.get(subject)).map(unescapeText);
  const patterns = new Map<string, PatternCell[]>();
  const { parse, restore } = rowReader();
  for await (const page of pagesAt(cluster, at, STATE_TABLES, ROWS_A_TURN, { names })) {
    const rows = page.map(({ node_rows }) => (node_rows ? parse(node_rows) : undefined));
    await addPatterns(
      cluster,
      patterns,
      rows.filter((row) => row !== undefined),
    );
    page.forEach(({ subject, node_rows, findings }, index) => {
      const [stored, json] = [rows[index], findings && unpackText(findings)];
      // Retention may take the pattern of a moment that expires while it is being read.
      const cells = stored && patterns.get(stored.pattern);
      const row = cells && restore(stored, cells);
      nodes.set(subject, {
        digests: `${row ? digestOf(node_rows!) : null} ${json && digestOf(json)}`,
        row,
        findings: json ? parseFindings(json) : [],
      });
    });
  }
  const { services } = await cluster.queries
    .selectNoFrom(valueAt('services', cluster.id, WHOLE_CLUSTER, at).as('services'))
    .executeTakeFirstOrThrow();
  const state: PastState = {
    rows: [...nodes.values()].flatMap((node) => node?.row ?? []),
    findings: [...nodes.values()].flatMap((node) => node?.findings ?? []),
    services: services ? unpack(services) : [],
    unwatchedSince: await unwatchedSince(cluster, at),
  };
  return { state, nodes };
}

export async function visitFactsAt(cluster: StoredCluster, at: number, visit: FactsVisitor) {
  for await (const page of pagesAt(cluster, at, ['node_labels'], ROWS_A_TURN)) {
    for (const { subject, node_labels } of page)
      if (node_labels) visit(unescapeText(subject), fromStoredLabels(node_labels));
  }
}

export async function labelsAt(cluster: StoredCluster, at: number): Promise<Map<string, Labels>> {
  const all = new Map<string, Labels>();
  await visitFactsAt(cluster, at, (node, { labels = {} }) => all.set(node, labels));
  return all;
}

export async function viewsAt(cluster: StoredCluster, at: number, names?: string[]): Promise<NodeView[]> {
  const views: NodeView[] = [];
  for await (const page of pagesAt(cluster, at, ['node_views'], VIEWS_A_TURN, { names })) {
    for (const { node_views } of page) if (node_views) views.push(unpack(node_views));
  }
  return views;
}

export async function findingsAt(cluster: StoredCluster, at: number): Promise<Finding[]> {
  const findings: Finding[][] = [];
  for await (const page of pagesAt(cluster, at, ['findings'], ROWS_A_TURN)) {
    for (const node of page) if (node.findings) findings.push(parseFindings(unpackText(node.findings)));
  }
  return findings.flat();
}
