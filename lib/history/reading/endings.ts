import { setImmediate as nextTurn } from 'node:timers/promises';
import { sql } from 'kysely';
import { escapeText, unescapeText, unpack } from '@/lib/history/database/encoding';
import { slices } from '@/lib/history/database/slices';
import type { StoredFinding, TimelineItem } from '@/lib/history/database/stored-shapes';
import { OPEN } from '@/lib/history/database/tables';
import { valueAt } from '@/lib/history/database/versions';
import type { NodeView } from '@/lib/model/node-view';
import { unwatched, type StoredCluster } from './gaps';

const VIEWS_A_PAGE = 20;
const SEARCHES_A_TURN = 20;

export type Period = { from: number; to: number };

/** A gap is the time before the node was first seen, or a silence of its agent. */
export type NodeEndings = { findings: (Period & { id: string })[]; lives: Period[]; gaps: Period[] };

export type Endings = {
  /** All that ended before this moment has been written. */
  writtenUntil: number;
  /** The server's gaps. The first is the time before the earliest record. */
  gaps: Period[];
  nodes: Map<string, NodeEndings>;
};

/** The findings, lives and gaps of some nodes that ended within a range, in that order. */
export async function endings(cluster: StoredCluster, names: string[], from: number, to: number): Promise<Endings> {
  const { queries, id, earliest = OPEN } = cluster;
  const { writtenUntil } = await queries
    .selectFrom('watches')
    .select(({ fn }) => fn.max<number | null>('ended_at').as('writtenUntil'))
    .where('cluster_id', '=', id)
    .executeTakeFirstOrThrow();
  const nodes = new Map(names.map((name): [string, NodeEndings] => [name, { findings: [], lives: [], gaps: [] }]));

  for (const subjects of slices(names.map(escapeText))) {
    const arrivals = await queries
      .selectFrom('nodes')
      .select(['subject', 'began_at'])
      .where('cluster_id', '=', id)
      .where('subject', 'in', subjects)
      .where('subject', '<>', '')
      .where('began_at', '>=', from)
      .execute();
    for (const { subject, began_at } of arrivals)
      nodes.get(unescapeText(subject))!.gaps.push({ from: -Infinity, to: began_at });

    const spans = await queries
      .selectFrom('node_spans')
      .select(['subject', 'began_at', 'ended_at', 'value'])
      .where('cluster_id', '=', id)
      .where('subject', 'in', subjects)
      .where('ended_at', '>=', from)
      .where('ended_at', '<=', to)
      .where('value', 'not like', '{"type":"port"%')
      .orderBy('ended_at')
      .execute();
    for (const { subject, began_at, ended_at, value } of spans) {
      const [node, period] = [nodes.get(unescapeText(subject))!, { from: began_at, to: ended_at }];
      const mark: TimelineItem = JSON.parse(value);
      if (mark.type === 'finding') node.findings.push({ ...period, id: mark.value.id });
      else if (mark.type === 'life') node.lives.push(period);
      else if (mark.type === 'gap') node.gaps.push(period);
    }
    await nextTurn();
  }
  const gaps = [{ from: -Infinity, to: earliest }, ...(await unwatched(cluster, from, to))];
  return { writtenUntil: writtenUntil ?? 0, gaps, nodes };
}

export type Search = { node: string; from: number; test(view: NodeView, findings: StoredFinding[]): boolean };

async function firstMoment({ queries, id }: StoredCluster, { node, from, test }: Search) {
  const subject = escapeText(node);
  for (let at = from, size = 1; ; size = VIEWS_A_PAGE, await nextTurn()) {
    const seenAt = sql<number>`case when node_views.began_at > ${at} then node_views.began_at else ${at} end`;
    const versions = await queries
      .selectFrom('node_views')
      .select(['began_at', 'ended_at', 'value', valueAt('findings', id, subject, seenAt).as('findings')])
      .where('cluster_id', '=', id)
      .where('subject', '=', subject)
      .where('ended_at', '>', at)
      .orderBy('ended_at')
      .limit(size)
      .execute();
    for (const { began_at, ended_at, value, findings } of versions) {
      if (began_at > at || test(unpack(value), findings ? unpack(findings) : [])) return at;
      if (ended_at === OPEN) return undefined;
      at = ended_at;
    }
    if (versions.length < size) return at;
  }
}

/** For each search, the first moment at which its node passes the test or does not exist. Undefined if there is none yet. */
export async function firstMoments(cluster: StoredCluster, searches: Search[]) {
  const moments: (number | undefined)[] = [];
  for (const search of searches) {
    if (moments.push(await firstMoment(cluster, search)) % SEARCHES_A_TURN === 0) await nextTurn();
  }
  return moments;
}

/** When the last node of this name was deleted, unless there is one now or history knows none. */
export async function deletedAt({ queries, id }: StoredCluster, node: string) {
  const last = await queries
    .selectFrom('node_views')
    .select('ended_at')
    .where('cluster_id', '=', id)
    .where('subject', '=', escapeText(node))
    .orderBy('ended_at', 'desc')
    .limit(1)
    .executeTakeFirst();
  return last?.ended_at === OPEN ? undefined : last?.ended_at;
}
