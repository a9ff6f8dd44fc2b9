import { CORE_SCHEMA, load, YAMLException } from 'js-yaml';
import type { RawObject } from '@/lib/capture/capture';
import type { Line } from '@/lib/capture/lines';
import { addBindErrors, LOG_LINE } from '@/lib/capture/logs/log-line';
import type { Source } from '@/lib/capture/reader';
import { messageOf } from '@/lib/model/input-error';
import { metadataOf, text } from '@/lib/objects/raw';
import { isCutYamlList, partsBeforeCut } from './cut-list';
import { takeDumpText, type DumpText } from './dump-text';
import { unreadPortOf } from './unread-ports';

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** Guards against YAML aliases that expand without bound. Without aliases, a document has fewer values than characters. */
function expandsPast(document: unknown, most: number): boolean {
  const pending = [document];
  for (let seen = 0; pending.length;) {
    const value = pending.pop();
    if (!isObject(value)) continue;
    for (const child of Object.values(value)) {
      seen += typeof child === 'string' ? 1 + child.length / 100 : 1;
      if (seen > most) return true;
      pending.push(child);
    }
  }
  return false;
}

/** The parsers' own messages quote the input, so only the position is taken from them. */
function parse({ syntax, numbers }: DumpText, source: string): { document: unknown } | { fault: string } {
  try {
    if (syntax === 'JSON') return { document: JSON.parse(source) };
    const document = load(source, { schema: CORE_SCHEMA });
    return expandsPast(document, source.length * 2) ? { fault: 'YAML whose aliases expand too far' } : { document };
  } catch (error) {
    const position = /at position (\d+)/.exec(messageOf(error))?.[1];
    const jsonRow = position ? source.slice(0, Number(position)).split('\n').length - 1 : undefined;
    const row = error instanceof YAMLException ? error.mark?.line : jsonRow;
    const where = row === undefined ? '' : ` at line ${numbers[row] ?? numbers.at(-1)}`;
    return { fault: `${syntax} that is broken or cut short${where}` };
  }
}

const itemsOf = (document: Record<string, unknown>) =>
  // Go writes an empty list as null.
  Array.isArray(document) ? document : document.items === null ? [] : document.items;

/** The objects of a document, or undefined if it is not one of Kubernetes'. `leftOut` counts a List's other items. */
function objectsOf(document: unknown): { objects: RawObject[]; leftOut: number } | undefined {
  if (!isObject(document)) return undefined;
  const items = itemsOf(document);
  const listed = Array.isArray(items);
  // The API's own lists name the kind once, as in PodList.
  const listKind = listed && typeof document.kind === 'string' ? document.kind.replace(/List$/, '') : undefined;
  const objects = (listed ? items : [document]).flatMap((item): RawObject[] => {
    // An Event's message comes before its metadata, and is enough.
    if (!isObject(item) || !isObject(item.metadata ?? item.involvedObject)) return [];
    const kind = item.kind ?? listKind;
    return kind && typeof kind === 'string' ? [{ ...item, kind }] : [];
  });
  const isKubernetes = objects.length || (listKind !== undefined && listed && items.length === 0);
  return isKubernetes ? { objects, leftOut: listed ? items.length - objects.length : 0 } : undefined;
}

function objectsBeforeCut(dump: DumpText) {
  for (const { source, rowCount } of partsBeforeCut(dump)) {
    const parsed = parse(dump, source);
    const found = 'document' in parsed ? objectsOf(parsed.document) : undefined;
    if (found) return { ...found, rowCount };
  }
}

/** A SocketTable that lacks its last sockets must not prove that their ports are free. */
function markIncomplete(raw: RawObject | undefined) {
  if (raw?.kind === 'SocketTable' && isObject(raw.spec)) raw.spec.omitted = { listeners: 1, instances: 1 };
}

/** Reads what `kubectl get -o yaml` or `-o json` prints. */
export function readDump(first: Line, source: Source): boolean {
  const { capture, lines, terminal } = source;
  const dump = takeDumpText(first, lines);
  if (!dump) return false;
  const origin = terminal.originOf(first);
  const last = dump.numbers.at(-1)!;
  const parsed = parse(dump, dump.rows.join('\n'));
  // `port: 80` may be what is left of `port: 8080`.
  const endsInNumber = lines.endsAbruptly && /: \d+$/.test(dump.rows.at(-1)!);
  const beforeCut = 'fault' in parsed || (endsInNumber && isCutYamlList(dump)) ? objectsBeforeCut(dump) : undefined;
  const found = beforeCut ?? ('document' in parsed ? objectsOf(parsed.document) : undefined);
  if (found) {
    const { objects, leftOut } = found;
    const isCut = beforeCut !== undefined || isCutYamlList(dump);
    const listsAll = isCut || leftOut ? false : terminal.listsAll;
    for (const raw of objects) capture.objects.push({ origin, line: first.number, raw, listsAll });
    if (objects.length === 0) capture.emptyLists++;
    capture.unread.close();
    const nameless = objects.some((raw) => raw.kind !== 'Event' && !text(metadataOf(raw).name));
    if (isCut) {
      if (dump.syntax === 'YAML' && !leftOut) markIncomplete(objects.at(-1));
      const rest = dump.numbers[beforeCut?.rowCount ?? Infinity] ?? last;
      capture.unread.suspect(`a ${dump.syntax} List that is cut short, so its later objects are missing`, rest, last);
    } else if (leftOut)
      capture.unread.suspect('holds an object without a kind or metadata, which was left out', first.number, last);
    else if (nameless) capture.unread.suspect('holds an object without a name, which was left out', first.number, last);
    for (const reason of new Set(objects.map(unreadPortOf)))
      if (reason) capture.unread.suspect(reason, first.number, last);
    for (let row = beforeCut?.rowCount ?? Infinity; row < dump.rows.length; row++)
      addBindErrors(dump.rows[row]!, dump.numbers[row]!, origin, source);
    return true;
  }
  // An application's configuration or structured log is no dump, but may hold a bind error.
  const texts = dump.syntax === 'JSON' && 'document' in parsed ? [dump.rows.join(' ')] : dump.rows;
  const errors = texts.flatMap((row, index) => addBindErrors(row, dump.numbers[index]!, origin, source));
  if ('fault' in parsed) capture.unread.suspect(parsed.fault, first.number, last);
  else if (dump.syntax === 'YAML') capture.unread.suspect('YAML that lacks a kind or metadata', first.number, last);
  else if (LOG_LINE.test(texts[0]!) && !errors.length) capture.otherLogLines++;
  else if (!errors.length) capture.unread.unknownFormat(first.number, last);
  return true;
}
