import { stringify } from 'csv-stringify/sync';

export type Columns<Row> = Record<string, (row: Row) => unknown>;

/** Spreadsheets skip leading blanks before they look for a formula, and some split cells at `;`, so all are quoted. */
const SAFE = { escape_formulas: true, quoted_string: true, cast: { string: (text: string) => text.trimStart() } };

export const csvHeader = (columns: Columns<never>) => stringify([Object.keys(columns)]);

export const csvRows = <Row>(columns: Columns<Row>, rows: Row[]) =>
  stringify(
    rows.map((row) => Object.values(columns).map((cell) => cell(row))),
    SAFE,
  );
