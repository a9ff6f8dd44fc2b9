import { setTimeout as sleep } from 'node:timers/promises';
import { ServerUnseen, warn } from '@/lib/cli/remote';
import { Page } from '@/lib/cli/terminal/page';
import { safeJson } from '@/lib/cli/terminal/safe-text';
import type { Moment } from '@/lib/model/cluster';
import { groupBy } from '@/lib/model/group-by';
import { ask, FOUND } from './answers';
import type { ListingFlags } from './command';
import { layOut, rowsOf, type Table } from './tables';

export type RowChange<Row> = { event: 'added' | 'changed' | 'removed'; row: Row };

/** A row has changed if what `shown` gives of it has. Rows may share a key, as sockets with SO_REUSEPORT do. */
export function changesOf<Row>(before: Row[], after: Row[], key: (row: Row) => string, shown: (row: Row) => string) {
  const [was, is] = [groupBy(before, key), groupBy(after, key)];
  const as = (event: RowChange<Row>['event'], rows: Row[]) => rows.map((row): RowChange<Row> => ({ event, row }));
  const text = (rows: Row[]) => rows.map(shown).sort().join('\n');
  return [
    ...[...was].flatMap(([id, rows]) => (is.has(id) ? [] : as('removed', rows))),
    ...[...is].flatMap(([id, rows]) => {
      const old = was.get(id);
      return old && text(old) === text(rows) ? [] : as(old ? 'changed' : 'added', rows);
    }),
  ];
}

function printer<Row>(table: Table<Row>, flags: ListingFlags) {
  const { headings, cellsOf } = layOut(table, flags);
  let header = ['TIME', 'EVENT', ...headings];
  let needsHeader = flags.headers;
  return (cluster: string, asOf: string, changes: RowChange<Row>[]) => {
    if (changes.length === 0) return;
    if (flags.output === 'json') {
      for (const { event, row } of changes)
        process.stdout.write(safeJson({ event, cluster, asOf, [table.route.slice(0, -1)]: row }, 0));
      return;
    }
    const rows = changes.map(({ event, row }) => [asOf.replace(/\.\d+/, ''), event, ...cellsOf(cluster, row, asOf)]);
    // Columns only ever widen, so that later rows stand under the header.
    header = header.map((heading, column) => rows.reduce((widest, row) => widest.padEnd(row[column]!.length), heading));
    header[1] = header[1]!.padEnd('removed'.length);
    const page = new Page();
    page.table(header, rows);
    process.stdout.write(needsHeader ? String(page) : String(page).replace(/.*\n/, ''));
    needsHeader = false;
  };
}

/** Runs until it is interrupted, its reader leaves, or `--fail-on` is met. While nothing can be seen, no row is removed. */
export async function watch<Row>(table: Table<Row>, flags: ListingFlags) {
  const print = printer(table, flags);
  const { cellsOf } = layOut(table, flags.output === 'json' ? { ...flags, output: 'wide' } : flags);
  const known = new Map<string, Row[]>();
  let said: string[] = [];
  let isRead = true;
  process.stdout.once('error', () => (isRead = false));

  function say(notes: string[]) {
    for (const note of notes) if (!said.includes(note)) warn(note);
    if (said.length > 0 && notes.length === 0) warn('The warnings above no longer apply.');
    said = notes;
  }

  for (let isFirst = true; isRead; isFirst = false) {
    try {
      const { answers, notes, noNode, exitCode } = await ask(flags, (source) => source.json<Moment>(`/${table.route}`));
      say(notes);
      for (const { source, body } of answers) {
        if (source.isBlind && known.has(source.name)) continue;
        const rows = rowsOf(table, body);
        // Both sides are aged by one moment, so that time passing is no change.
        const shown = (row: Row) => cellsOf(source.name, row, body.asOf).join();
        print(source.name, body.asOf, changesOf(known.get(source.name) ?? [], rows, table.key, shown));
        known.set(source.name, rows);
      }
      if (exitCode === FOUND) return void (process.exitCode = FOUND);
      if (isFirst && !noNode && [...known.values()].every((rows) => rows.length === 0))
        warn('Nothing so far. Watching.');
    } catch (error) {
      if (isFirst || !(error instanceof ServerUnseen)) throw error;
      say([`Warning: ${error.message} Trying again.`]);
    }
    await sleep(flags.interval);
  }
}
