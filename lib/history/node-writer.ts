import { isDeepStrictEqual } from 'node:util';
import { escapeText, pack, unpack } from './encoding';
import { isPresent, type NodeState } from './mirror';
import { slices } from './slices';
import { advanceSpans, type Span } from './spans';
import { toStoredRow } from './stored-row';
import { OPEN, type Queries, type Tables } from './tables';
import { writeVersions } from './versions';

export type NodeStep = NodeState & { at: number };

type Head = { began_at: number; ended_at: number; spans: Span[] };

export const packed = (json: string) => ({ value: pack(json) });
export const plain = (json: string) => ({ value: json });

/** Writes what is new in the steps, which are oldest first. */
export async function writeNodes(queries: Queries, clusterId: number, steps: NodeStep[]) {
  if (steps.length === 0) return;
  const revisions = <Value>(pick: (step: NodeStep) => Value | undefined) =>
    steps.map((step) => ({ subject: escapeText(step.name), at: step.at, value: pick(step) }));
  const views = revisions(({ record }) => record?.view);
  const rows = revisions(({ record }) => record && toStoredRow(record.row));
  const labels = revisions(({ record }) => record?.row.labels);
  const findings = revisions(({ findings }) => (findings.length ? findings : undefined));

  await writeVersions(queries, 'node_views', clusterId, views, packed);
  await writeVersions(queries, 'node_rows', clusterId, rows, (value, row) => ({ value, pattern: row.pattern }));
  await writeVersions(queries, 'node_labels', clusterId, labels, plain);
  await writeVersions(queries, 'findings', clusterId, findings, packed);
  await writePatterns(queries, steps);
  await writeSpans(queries, clusterId, steps);
}

async function writePatterns(queries: Queries, steps: NodeStep[]) {
  const cells = new Map(steps.flatMap(({ record }) => (record ? [[record.row.pattern, record.row.cells]] : [])));
  if (cells.size === 0) return;
  await queries
    .insertInto('patterns')
    .values(Array.from(cells, ([pattern, value]) => ({ pattern, cells: JSON.stringify(value) })))
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** Lasting spans share their node's one row, so a fleet's first write is a row a node, not a row a port. */
async function writeSpans(queries: Queries, cluster_id: number, steps: NodeStep[]) {
  const subjects = steps.map(({ name }) => escapeText(name));
  const rows = await queries
    .selectFrom('nodes')
    .selectAll()
    .where('cluster_id', '=', cluster_id)
    .where('subject', 'in', subjects)
    .execute();
  const stored = new Map<string, Head>(
    rows.map(({ subject, began_at, ended_at, open_spans }) => [
      subject,
      { began_at, ended_at, spans: unpack(open_spans) },
    ]),
  );

  const heads = new Map(stored);
  const endedSpans: Tables['node_spans'][] = [];
  for (const step of steps) {
    const subject = escapeText(step.name);
    const head = heads.get(subject);
    if (!isPresent(step) && head?.ended_at !== OPEN) continue;
    const began_at = head?.began_at ?? step.at;
    const { open, ended } = advanceSpans(head?.spans ?? [], step, step.at, began_at);
    heads.set(subject, { began_at, ended_at: isPresent(step) ? OPEN : step.at, spans: open });
    for (const { from, mark } of ended) {
      endedSpans.push({ cluster_id, subject, began_at: from, ended_at: step.at, value: JSON.stringify(mark) });
    }
  }

  for (const slice of slices(endedSpans)) await queries.insertInto('node_spans').values(slice).execute();
  const changed = [...heads].filter(([subject, head]) => !isDeepStrictEqual(head, stored.get(subject)));
  if (changed.length === 0) return;
  await queries
    .insertInto('nodes')
    .values(
      changed.map(([subject, { spans, ...times }]) => ({
        cluster_id,
        subject,
        ...times,
        open_spans: pack(JSON.stringify(spans)),
      })),
    )
    .onConflict((conflict) =>
      conflict
        .columns(['cluster_id', 'subject'])
        .doUpdateSet(({ ref }) => ({ ended_at: ref('excluded.ended_at'), open_spans: ref('excluded.open_spans') })),
    )
    .execute();
}
