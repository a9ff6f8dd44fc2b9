import { dump } from 'js-yaml';
import { reportUnseenServer, warn } from '@/lib/cli/remote';
import { Page } from '@/lib/cli/terminal/page';
import { safeJson, safeText } from '@/lib/cli/terminal/safe-text';
import type { Moment } from '@/lib/model/cluster';
import { someOf } from '@/lib/model/count';
import type { Finding } from '@/lib/model/finding';
import type { Group } from '@/lib/model/group';
import { InputError } from '@/lib/model/input-error';
import { csvRows } from '@/lib/views/csv';
import { ask, type Answer } from './answers';
import type { ListingFlags } from './command';
import { printInFull, warnOfLeads } from './in-full';
import type { Source } from './sources';
import { FINDINGS, GROUPS, layOut, PORTS, rowsOf, type Table } from './tables';
import { watch } from './watch';

/** One row of CSV, whose quoted cells may hold line ends. */
const CSV_ROW = /[^"\n]*(?:"[^"]*"[^"\n]*)*\n/gy;

function printCsv(answers: Answer<string>[], { allClusters, headers }: ListingFlags) {
  const rows = answers.flatMap(({ source, body }, index) => {
    const [header, ...rest] = body.match(CSV_ROW) ?? [];
    const cluster = allClusters ? `${csvRows({ name: String }, [source.name]).trimEnd()},` : '';
    return [
      ...(headers && index === 0 ? [`${allClusters ? 'cluster,' : ''}${header}`] : []),
      ...rest.map((row) => cluster + row),
    ];
  });
  process.stdout.write(rows.join('').split('\n').map(safeText).join('\n'));
}

function printTable<Row>(answers: Answer<Moment>[], table: Table<Row>, flags: ListingFlags) {
  const { headings, cellsOf } = layOut(table, flags);
  const page = new Page();
  page.table(
    headings,
    answers.flatMap(({ source, body }) => rowsOf(table, body).map((row) => cellsOf(source.name, row, body.asOf))),
  );
  process.stdout.write(flags.headers ? String(page) : String(page).replace(/.*\n/, ''));
}

async function askAndWarn<Body>(flags: ListingFlags, read: (source: Source) => Promise<Body>) {
  const outcome = await ask(flags, read);
  outcome.notes.forEach(warn);
  process.exitCode = outcome.exitCode;
  return outcome;
}

async function list<Row>(table: Table<Row>, flags: ListingFlags, groupOf?: (row: Row) => string) {
  const { output, id, allClusters } = flags;
  const route = `/${table.route}`;
  if (flags.watch) return watch(table, flags);
  if (output === 'csv') return printCsv((await askAndWarn(flags, (source) => source.csv(route))).answers, flags);

  const { answers, noNode, exitCode } = await askAndWarn(flags, (source) => source.json<Moment>(route));
  const isEmpty = answers.every(({ body }) => rowsOf(table, body).length === 0);
  const where = someOf(answers.map(({ source }) => source.name));
  if (id && isEmpty && exitCode === 0)
    throw new InputError(
      `No finding or group in ${where} has the id ${id}. If it has cleared, --at shows it as it was.`,
    );
  if (output === 'json' || output === 'yaml') {
    const all = allClusters
      ? { clusters: answers.map(({ source, body }) => ({ name: source.name, ...body })) }
      : answers[0]!.body;
    process.stdout.write(output === 'json' ? safeJson(all) : dump(all, { lineWidth: -1 }));
  } else if (isEmpty) {
    if (!noNode && where) warn(`No ${table.route === 'ports' ? 'ports' : 'findings'} found in ${where}.`);
  } else if (output === 'full') await printInFull(answers, flags);
  else {
    printTable(answers, table, flags);
    if (!groupOf || !flags.headers) return;
    for (const { source, body } of answers) await warnOfLeads(source, rowsOf(table, body).map(groupOf), flags);
  }
}

export const listPorts = (flags: ListingFlags) => list(PORTS, flags).catch(reportUnseenServer);

/** The plain table is for people. The forms that scripts read keep a row for each finding. */
export const listFindings = (flags: ListingFlags) =>
  (flags.output === 'table' && flags.headers && !flags.group && !flags.id
    ? list<Group>(GROUPS, flags, ({ id }) => id)
    : list<Finding>(FINDINGS, flags, ({ group }) => group)
  ).catch(reportUnseenServer);
