import { stripVTControlCharacters } from 'node:util';
import { loadAll, YAMLException } from 'js-yaml';
import { InputError } from '@/lib/model/input-error';
import { decodeText } from '@/lib/model/text';
import { list, record, records, text, type Raw } from '@/lib/objects/raw';

/** What Helm prints at the margin before a chart's manifests, from a registry or with its stderr mixed in. */
const HELM_REMARK = /^(?:(?:Pulled|Digest|WARNING): |level=[A-Z]+ |\w+\.go:\d+: |Release "[^"]+" |[IWE]\d{4} \d\d:)/;
/** Around a manifest that was copied from a page. */
const CODE_FENCE = /^```\w*\s*$/;
/** `helm install --dry-run` and `helm get all` describe the release first, and end with the chart's notes. */
const PROSE_STARTS = /^(?:NAME: \S+|NOTES:)\s*$/;
const PROSE_ENDS = /^(?:HOOKS|MANIFEST):\s*$/;

/** Blanks Helm's own words and code fences, and keeps every other line in its place. */
function withoutProse(lines: string[]): string[] {
  let inProse = false;
  return lines.map((line) => {
    const ends = PROSE_ENDS.test(line);
    inProse = !ends && (inProse || PROSE_STARTS.test(line));
    return ends || inProse || HELM_REMARK.test(line) || CODE_FENCE.test(line) ? '' : line;
  });
}

function repeatedKey(line = ''): string {
  const [, indent, key] = /^(\s*)"?([\w./-]{1,100})"?:/.exec(line) ?? [];
  const repeated = `${key ? `the key "${key}"` : 'a key'} is repeated`;
  return indent === ''
    ? `${repeated}, so manifests were probably joined without "---" between them, as by cat. Give the files themselves, or put "---" between them`
    : `${repeated}, and its earlier value would be lost. Remove one, or put "---" between manifests that were joined`;
}

const linesOf = (bytes: Uint8Array) => withoutProse(stripVTControlCharacters(decodeText(bytes)).split(/\r\n?|\n/));

/** A file's YAML, on the lines where the file has it. */
export const manifestText = (bytes: Uint8Array) => linesOf(bytes).join('\n');

export function documentsOf(name: string, bytes: Uint8Array): unknown[] {
  const lines = linesOf(bytes);
  try {
    return loadAll(lines.join('\n'));
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    // The parser's full message quotes the lines around the fault, which may be a Secret's.
    const place = error.mark ? `:${error.mark.line + 1}:${error.mark.column + 1}` : '';
    const isRepeat = error.reason === 'duplicated mapping key';
    const at = error.mark?.line ?? 0;
    // The parser stumbles a little after such a space, which looks like any other.
    const hardSpace = lines.findLastIndex((line, index) => index <= at && index >= at - 3 && line.includes('\u00a0'));
    const hint =
      hardSpace < 0 ? '' : `. Line ${hardSpace + 1} has a non-breaking space, which YAML does not count as a space`;
    const cause = isRepeat ? repeatedKey(lines[at]) : `broken YAML: ${error.reason}${hint}`;
    throw new InputError(`${name}${place}: ${cause}.`);
  }
}

export function objectsOf(document: unknown, file: string): Raw[] {
  if (document === null || document === undefined) return [];
  const { kind, items, manifest, hooks } = record(document);
  // With -o json or -o yaml, Helm prints a release that holds its manifests as text.
  if (kind === undefined && typeof manifest === 'string') {
    return [...records(hooks).map((hook) => text(hook.manifest) ?? ''), manifest]
      .flatMap((rendered) => documentsOf(`${file}, manifest`, Buffer.from(rendered)))
      .flatMap((each) => objectsOf(each, file));
  }
  const isList = text(kind)?.endsWith('List') && Array.isArray(items);
  // The API's own lists name the kind once, as in PodList.
  const itemKind = isList ? text(kind)?.replace(/List$/, '') : undefined;
  const objects = Array.isArray(document) ? document : isList ? list(items) : [document];
  return objects.map((item) => ({ kind: itemKind, ...record(item) }));
}
