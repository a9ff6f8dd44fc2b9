// A List that a terminal's scrollback, `head` or a chat has cut short still has whole objects before the cut.
import type { DumpText } from './dump-text';

/** kubectl sorts the keys, so in YAML a List names its kind after its items. */
export const isCutYamlList = ({ syntax, rows }: DumpText) =>
  syntax === 'YAML' && rows.includes('items:') && !rows.some((row) => /^kind: .*List/.test(row));

/** A shorter document to try, and how many rows of the dump it has. */
type Part = { source: string; rowCount: number };

function yamlParts({ rows }: DumpText): Part[] {
  const marker = /^ *- /.exec(rows[rows.indexOf('items:') + 1] ?? '')?.[0];
  const lastItem = marker ? rows.findLastIndex((row) => row.startsWith(marker)) : 0;
  return [rows.length - 1, lastItem].map((rowCount) => ({ source: rows.slice(0, rowCount).join('\n'), rowCount }));
}

function jsonParts({ rows }: DumpText): Part[] {
  const source = rows.join('\n');
  const start = /"items"\s*:\s*\[/.exec(source.slice(0, 1000));
  if (!start) return [];
  let end = 0;
  for (let at = start.index + start[0].length, depth = 0, quoted = false; at < source.length && depth >= 0; at++) {
    const character = source[at];
    if (character === '"') quoted = !quoted;
    else if (quoted) at += character === '\\' ? 1 : 0;
    else if (character === '{' || character === '[') depth++;
    else if ((character === '}' || character === ']') && --depth === 0) end = at + 1;
  }
  const whole = source.slice(0, end);
  return end ? [{ source: `${whole}]}`, rowCount: whole.split('\n').length }] : [];
}

/** The parts of a List that cannot be parsed whole, longest first. */
export function partsBeforeCut(dump: DumpText): Part[] {
  if (dump.syntax === 'JSON') return jsonParts(dump);
  return isCutYamlList(dump) ? yamlParts(dump) : [];
}
