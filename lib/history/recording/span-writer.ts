import { escapeText, pack, unpackText } from '@/lib/history/database/encoding';
import { changesBetween } from './node-changes';
import { isPresent, type NodeStep } from './node-states';
import { slices } from '@/lib/history/database/slices';
import { advanceSpans } from './spans';
import { FLEET_CHANGES, OPEN, type Queries, type Tables } from '@/lib/history/database/tables';
import { forEachYielding } from '@/lib/model/yielding';

const readNodes = (queries: Queries, clusterId: number, subjects: string[]) =>
  subjects.length === 0
    ? []
    : queries
        .selectFrom('nodes')
        .selectAll()
        .where('cluster_id', '=', clusterId)
        .where('subject', 'in', subjects)
        .execute();

/**
 * Gives the function that writes the steps' timelines. Only the lease's holder changes them, so they may be read outside its transaction.
 * A node's open spans are stored together, so the first write of a fleet takes one row for each node and not for each port.
 */
export async function prepareSpans(reading: Queries, cluster_id: number, steps: NodeStep[]) {
  const subjects = steps.map(({ name }) => escapeText(name));
  const stored = new Map((await readNodes(reading, cluster_id, subjects)).map((node) => [node.subject, node]));
  const changed = new Map<string, Tables['nodes']>();
  const endedSpans: Tables['node_spans'][] = [];
  await forEachYielding(steps, (step) => {
    const subject = escapeText(step.name);
    const node = changed.get(subject) ?? stored.get(subject);
    if (!isPresent(step) && node?.ended_at !== OPEN) return;
    const began_at = node?.began_at ?? step.at;
    const ended_at = isPresent(step) ? OPEN : step.at;
    const storedSpans = node ? unpackText(node.open_spans) : '[]';
    const before = JSON.parse(storedSpans);
    const { open, ended } = advanceSpans(before, step, step.at, began_at);
    const spans = JSON.stringify(open);
    if (spans !== storedSpans || ended_at !== node?.ended_at)
      changed.set(subject, { cluster_id, subject, began_at, ended_at, open_spans: pack(spans) });
    for (const { from, mark } of ended) {
      endedSpans.push({ cluster_id, subject, began_at: from, ended_at: step.at, value: JSON.stringify(mark) });
    }
    const { ofNode, ofFleet } = changesBetween(before, open, step.at, step.record?.view);
    const moment = { cluster_id, began_at: step.at, ended_at: step.at };
    for (const value of ofNode)
      endedSpans.push({ ...moment, subject, value: JSON.stringify({ type: 'change', value }) });
    for (const change of ofFleet.concat(step.newVersions ?? []))
      endedSpans.push({ ...moment, subject: FLEET_CHANGES, value: JSON.stringify(change) });
  });

  return async (queries: Queries) => {
    for (const slice of slices(endedSpans)) await queries.insertInto('node_spans').values(slice).execute();
    if (changed.size === 0) return;
    await queries
      .insertInto('nodes')
      .values([...changed.values()])
      .onConflict((conflict) =>
        conflict
          .columns(['cluster_id', 'subject'])
          .doUpdateSet(({ ref }) => ({ ended_at: ref('excluded.ended_at'), open_spans: ref('excluded.open_spans') })),
      )
      .execute();
  };
}
