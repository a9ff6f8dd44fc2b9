import type { Capture, CapturedObject, RawObject } from '@/lib/capture/capture';
import { isKindRead } from '@/lib/capture/merge/cluster-objects';
import { errorsIn, eventOf } from '@/lib/capture/merge/object-errors';
import { trimPod } from '@/lib/objects/pod';
import { metadataOf, record } from '@/lib/objects/raw';
import type { Chunks } from './chunks';
import { linesOf } from './text-lines';

const PART_LENGTH = 2 ** 21;
const LONGEST_ITEM = 2 ** 24;
/** The bulk of an object, of which Portlight reads nothing. */
const UNREAD = new Set([
  ...['images', 'volumes', 'volumeMounts', 'resources', 'securityContext'],
  'kubectl.kubernetes.io/last-applied-configuration',
]);

function compact(object: CapturedObject): RawObject | undefined {
  const { raw } = object;
  if (!isKindRead(raw)) return undefined;
  if (raw.kind === 'SocketTable') return raw;
  const hasErrors = errorsIn(object).length > 0;
  if (raw.kind === 'Event' && !hasErrors && !eventOf(object)) return undefined;
  if (raw.kind === 'Pod' && !hasErrors && !trimPod(raw)) {
    const [{ name, namespace }, { nodeName, hostNetwork }] = [metadataOf(raw), record(raw.spec)];
    const { phase, podIP } = record(raw.status);
    return { kind: raw.kind, metadata: { name, namespace }, spec: { nodeName, hostNetwork }, status: { phase, podIP } };
  }
  return JSON.parse(
    JSON.stringify(raw, (key, value) => (UNREAD.has(key) || key === 'managedFields' ? undefined : value)),
  );
}

/** Cuts a file's objects down to what the diagnosis reads, since those of all of a bundle's files are held at once. */
export function compactObjects(capture: Capture): Capture {
  capture.objects = capture.objects.flatMap((object) => {
    const raw = compact(object);
    return raw ? { ...object, raw } : [];
  });
  return capture;
}

const ITEMS = /^(?:items:|\s+"items": \[)\s*$/m;
const LIST_KINDS = new Map(['Node', 'Pod', 'Service', 'Event'].map((kind) => [`${kind.toLowerCase()}s`, kind]));

/** Whether a file starts as a List that kubectl or a collector has printed with one field on each line. */
export const startsList = (start: string) => /^(?:\{|---|apiVersion:)/.test(start) && ITEMS.test(start.slice(0, 500));

/**
 * Cuts a long List into short ones at its items. Parsed whole, it would take ten to twenty times its size.
 * An API's own list names its items' kind only once, and in YAML after them, so the file's name stands in.
 */
export async function* listParts(file: string, content: Chunks): AsyncGenerator<{ text: string; firstLine: number }> {
  const named = LIST_KINDS.get(/\b(nodes|pods|services|events)\b[^/]*(?:\/[^/]+)?$/.exec(file)?.[1] ?? '') ?? '';
  let kind = `${named}List`;
  let syntax: { opens: string; closes: string; item: RegExp } | undefined;
  let part: string[] = [];
  let [length, number, firstLine] = [0, 0, 1];
  for await (const lines of linesOf(content, LONGEST_ITEM)) {
    for (const line of lines) {
      number++;
      if (!syntax) {
        kind = /\bkind"?: "?(\w+List)/.exec(line)?.[1] ?? kind;
        const indent = ITEMS.test(line) ? line.search(/\S/) : -1;
        if (indent === 0) syntax = { opens: 'items:', closes: `\nkind: ${kind}`, item: /^- / };
        if (indent > 0)
          syntax = {
            opens: `{"kind": "${kind}", "items": [`,
            closes: '\n]}',
            item: new RegExp(`^ {${2 * indent}}\\{`),
          };
      } else if ((length > PART_LENGTH && syntax.item.test(line)) || length > LONGEST_ITEM) {
        yield { text: part.join('\n').replace(/(?<=\}),$/, '') + syntax.closes, firstLine };
        [part, length, firstLine] = [[syntax.opens], 0, number - 1];
      }
      part.push(line);
      length += line.length + 1;
    }
  }
  yield { text: part.join('\n'), firstLine };
}
