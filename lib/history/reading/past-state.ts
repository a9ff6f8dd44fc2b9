import { hash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { sql } from 'kysely';
import type { Finding } from '@/lib/model/finding';
import type { NodeRow } from '@/lib/model/matrix';
import type { Labels } from '@/lib/model/names';
import type { FactsVisitor } from '@/lib/model/node-facts';
import type { NodeView } from '@/lib/model/node-view';
import { unwatchedSince, type StoredCluster } from './gaps';
import { escapeText, unescapeText, unpack } from '@/lib/history/database/encoding';
import type { PastState } from '@/lib/history/history';
import { slices } from '@/lib/history/database/slices';
import { fromStoredLabels } from '@/lib/history/database/stored-labels';
import { rowReader } from '@/lib/history/database/stored-row';
import type { PatternCell, StoredFinding, StoredRow } from '@/lib/history/database/stored-shapes';
import { withGroup } from '@/lib/model/group-id';
import { WHOLE_CLUSTER, type VersionTables } from '@/lib/history/database/tables';
import { valueAt } from '@/lib/history/database/versions';

const ROWS_A_TURN = 200;
const VIEWS_A_TURN = 50;

const unpackFindings = (packed: Buffer) => unpack<StoredFinding[]>(packed).map(withGroup);

type Values<Table extends keyof VersionTables> = { [Name in Table]: VersionTables[Name]['value'] | null };

/** Each node's values at a moment, in pages, with a turn of the event loop between them. */
async function* pagesAt<Table extends keyof VersionTables>(
  { queries, id }: StoredCluster,
  at: number,
  tables: Table[],
  size: number,
  names?: string[],
): AsyncGenerator<(Values<Table> & { subject: string })[]> {
  const all = queries
    .selectFrom('nodes')
    .select('subject')
    .select(tables.map((table) => valueAt(table, id, sql.ref('nodes.subject'), at).as(table as string)))
    .where('cluster_id', '=', id)
    .where('began_at', '<=', at)
    .where('ended_at', '>', at)
    .orderBy('subject')
    .limit(size)
    .$castTo<Values<Table> & { subject: string }>();
  if (names) {
    for (const slice of slices([...new Set(names)].map(escapeText), size)) {
      yield await all.where('subject', 'in', slice).execute();
      await nextTurn();
    }
    return;
  }
  for (let query = all; ; await nextTurn()) {
    const page = await query.execute();
    yield page;
    if (page.length < size) return;
    query = all.where('subject', '>', page.at(-1)!.subject);
  }
}

async function addPatterns({ queries }: StoredCluster, known: Map<string, PatternCell[]>, rows: StoredRow[]) {
  const missing = [...new Set(rows.map(({ pattern }) => pattern))].filter((pattern) => !known.has(pattern));
  if (missing.length === 0) return;
  const found = await queries.selectFrom('patterns').selectAll().where('pattern', 'in', missing).execute();
  for (const { pattern, cells } of found) known.set(pattern, JSON.parse(cells));
}

/** One moment's rows and findings, by a hash of what is stored, which names the node. At a moment nearby, most nodes have the same. */
export type Decoded = { rows: Map<string, NodeRow | undefined>; findings: Map<string, Finding[]> };
const keyOf = (stored: string | Buffer) => hash('sha256', stored, 'base64');

/** What is in `earlier` is not decoded again. */
export async function stateAt(
  cluster: StoredCluster,
  at: number,
  earlier?: Decoded,
): Promise<{ state: PastState; decoded: Decoded }> {
  const decoded: Decoded = { rows: new Map(), findings: new Map() };
  const patterns = new Map<string, PatternCell[]>();
  const { parse, restore } = rowReader();
  for await (const page of pagesAt(cluster, at, ['node_rows', 'findings'], ROWS_A_TURN)) {
    const fresh = new Map<string, StoredRow>();
    for (const node of page) {
      if (node.findings) {
        const key = keyOf(node.findings);
        decoded.findings.set(key, earlier?.findings.get(key) ?? unpackFindings(node.findings));
      }
      if (node.node_rows) {
        const key = keyOf(node.node_rows);
        const known = earlier?.rows.get(key);
        decoded.rows.set(key, known);
        if (!known) fresh.set(key, parse(node.node_rows));
      }
    }
    await addPatterns(cluster, patterns, [...fresh.values()]);
    for (const [key, row] of fresh) {
      // Retention may take the pattern of a moment that expires while it is being read.
      const cells = patterns.get(row.pattern);
      if (cells) decoded.rows.set(key, restore(row, cells));
    }
  }
  const { services } = await cluster.queries
    .selectNoFrom(valueAt('services', cluster.id, WHOLE_CLUSTER, at).as('services'))
    .executeTakeFirstOrThrow();
  const state: PastState = {
    rows: [...decoded.rows.values()].filter((row) => row !== undefined),
    findings: [...decoded.findings.values()].flat(),
    services: services ? unpack(services) : [],
    unwatchedSince: await unwatchedSince(cluster, at),
  };
  return { state, decoded };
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
  for await (const page of pagesAt(cluster, at, ['node_views'], VIEWS_A_TURN, names)) {
    for (const { node_views } of page) if (node_views) views.push(unpack(node_views));
  }
  return views;
}

export async function findingsAt(cluster: StoredCluster, at: number): Promise<Finding[]> {
  const findings: Finding[][] = [];
  for await (const page of pagesAt(cluster, at, ['findings'], ROWS_A_TURN)) {
    for (const node of page) if (node.findings) findings.push(unpackFindings(node.findings));
  }
  return findings.flat();
}
