import { escapeText, pack, unpackText } from '@/lib/history/database/encoding';
import { changesBetween } from './node-changes';
import { isPresent, type NodeStep } from './node-states';
import { slices } from '@/lib/history/database/slices';
import { advanceSpans } from './spans';
import { FLEET_CHANGES, OPEN, type Queries, type Tables } from '@/lib/history/database/tables';

/** A row of `nodes`, with its spans as JSON. */
type StoredNode = { began_at: number; ended_at: number; spans: string };

async function readNodes(queries: Queries, clusterId: number, subjects: string[]): Promise<Map<string, StoredNode>> {
  const rows = await queries
    .selectFrom('nodes')
    .select(['subject', 'began_at', 'ended_at', 'open_spans'])
    .where('cluster_id', '=', clusterId)
    .where('subject', 'in', subjects)
    .execute();
  return new Map(
    rows.map(({ subject, open_spans, ...times }) => [subject, { ...times, spans: unpackText(open_spans) }]),
  );
}

/** A node's open spans are stored together, so the first write of a fleet takes one row for each node and not for each port. */
export async function writeSpans(queries: Queries, cluster_id: number, steps: NodeStep[]) {
  const subjects = steps.map(({ name }) => escapeText(name));
  const stored = await readNodes(queries, cluster_id, subjects);
  const changed = new Map<string, StoredNode>();
  const endedSpans: Tables['node_spans'][] = [];
  for (const step of steps) {
    const subject = escapeText(step.name);
    const node = changed.get(subject) ?? stored.get(subject);
    if (!isPresent(step) && node?.ended_at !== OPEN) continue;
    const began_at = node?.began_at ?? step.at;
    const before = JSON.parse(node?.spans ?? '[]');
    const { open, ended } = advanceSpans(before, step, step.at, began_at);
    const next = { began_at, ended_at: isPresent(step) ? OPEN : step.at, spans: JSON.stringify(open) };
    if (next.spans !== node?.spans || next.ended_at !== node.ended_at) changed.set(subject, next);
    for (const { from, mark } of ended) {
      endedSpans.push({ cluster_id, subject, began_at: from, ended_at: step.at, value: JSON.stringify(mark) });
    }
    const { ofNode, ofFleet } = changesBetween(before, open, step.at, step.record?.view);
    const moment = { cluster_id, began_at: step.at, ended_at: step.at };
    for (const value of ofNode)
      endedSpans.push({ ...moment, subject, value: JSON.stringify({ type: 'change', value }) });
    for (const change of ofFleet.concat(step.newVersions ?? []))
      endedSpans.push({ ...moment, subject: FLEET_CHANGES, value: JSON.stringify(change) });
  }

  for (const slice of slices(endedSpans)) await queries.insertInto('node_spans').values(slice).execute();
  if (changed.size === 0) return;
  await queries
    .insertInto('nodes')
    .values(
      Array.from(changed, ([subject, { spans, ...times }]) => ({
        cluster_id,
        subject,
        ...times,
        open_spans: pack(spans),
      })),
    )
    .onConflict((conflict) =>
      conflict
        .columns(['cluster_id', 'subject'])
        .doUpdateSet(({ ref }) => ({ ended_at: ref('excluded.ended_at'), open_spans: ref('excluded.open_spans') })),
    )
    .execute();
}
