import { escapeText, pack } from '@/lib/history/database/encoding';
import type { NodeStep } from './node-states';
import { writeSpans } from './span-writer';
import { toStoredLabels } from '@/lib/history/database/stored-labels';
import { patternCells, patternKey, toStoredRow } from '@/lib/history/database/stored-row';
import type { Queries } from '@/lib/history/database/tables';
import { writeVersions } from '@/lib/history/database/versions';

export const packed = (json: string) => ({ value: pack(json) });
export const plain = (json: string) => ({ value: json });

/** Writes what is new in the steps, which are oldest first. */
export async function writeNodes(queries: Queries, clusterId: number, steps: NodeStep[]) {
  if (steps.length === 0) return;
  const revisions = <Value>(from: NodeStep[], pick: (step: NodeStep) => Value | undefined) =>
    from.map((step) => ({ subject: escapeText(step.name), at: step.at, value: pick(step) }));
  const changed = steps.filter(({ sameRecord }) => !sameRecord);
  const views = revisions(changed, ({ record }) => record?.view);
  const rows = revisions(changed, ({ record }) => record && toStoredRow(record.row));
  const labels = revisions(changed, ({ record }) => record && toStoredLabels(record.view));
  const findings = revisions(steps, ({ findings }) => (findings.length ? findings : undefined));

  await writeVersions(queries, 'node_views', clusterId, views, packed);
  await writeVersions(queries, 'node_rows', clusterId, rows, (value, row) => ({ value, pattern: row.pattern }));
  await writeVersions(queries, 'node_labels', clusterId, labels, plain);
  await writeVersions(queries, 'findings', clusterId, findings, packed);
  await writePatterns(queries, changed);
  await writeSpans(queries, clusterId, steps);
}

async function writePatterns(queries: Queries, steps: NodeStep[]) {
  const rows = new Map(steps.flatMap(({ record }) => (record ? [[patternKey(record.row), record.row]] : [])));
  if (rows.size === 0) return;
  await queries
    .insertInto('patterns')
    .values(Array.from(rows, ([pattern, row]) => ({ pattern, cells: JSON.stringify(patternCells(row)) })))
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}
