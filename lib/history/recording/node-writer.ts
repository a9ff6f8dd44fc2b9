import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Database } from '@/lib/history/database/database';
import { escapeText, pack } from '@/lib/history/database/encoding';
import type { NodeStep } from './node-states';
import { prepareSpans } from './span-writer';
import { toStoredLabels } from '@/lib/history/database/stored-labels';
import { patternCells, patternKey, toStoredRow } from '@/lib/history/database/stored-row';
import type { Queries } from '@/lib/history/database/tables';
import { revision, writeVersions, type Revision } from '@/lib/history/database/versions';
import { forEachYielding } from '@/lib/model/yielding';

export const packed = (json: string) => ({ value: pack(json) });
export const plain = (json: string) => ({ value: json });

/**
 * Works out what is new in the steps, which are oldest first, and gives the function that writes it in a transaction.
 * This is most of the work, and requests are answered during it, as they cannot be during a transaction of SQLite.
 */
export async function prepareNodes(database: Database, clusterId: number, steps: NodeStep[]) {
  async function revisions<Value>(from: NodeStep[], pick: (step: NodeStep) => Value | undefined) {
    const all: Revision<Value>[] = [];
    await forEachYielding(from, (step) => all.push(revision(escapeText(step.name), step.at, pick(step))));
    return all;
  }
  const changed = steps.filter(({ sameRecord }) => !sameRecord);
  const views = await revisions(changed, ({ record }) => record?.view);
  const rows = await revisions(changed, ({ record }) => record && toStoredRow(record.row));
  const labels = await revisions(changed, ({ record }) => record && toStoredLabels(record.view));
  const findings = await revisions(steps, ({ findings }) => (findings.length ? findings : undefined));
  const writeSpans = await database.read((queries) => prepareSpans(queries, clusterId, steps));
  await nextTurn();

  return async (queries: Queries) => {
    await writeVersions(queries, 'node_views', clusterId, views, packed);
    await writeVersions(queries, 'node_rows', clusterId, rows, (value, row) => ({ value, pattern: row.pattern }));
    await writeVersions(queries, 'node_labels', clusterId, labels, plain);
    await writeVersions(queries, 'findings', clusterId, findings, packed);
    await writePatterns(queries, changed);
    await writeSpans(queries);
  };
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
