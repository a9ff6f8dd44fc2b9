import type { Line, Lines } from '@/lib/capture/lines';
import { addBindErrors } from '@/lib/capture/logs/log-line';
import type { Source } from '@/lib/capture/reader';
import { isSocketLine } from '@/lib/capture/sockets/formats';
import type { CapturedObject } from '@/lib/capture/capture';
import { describedKind, describedObject, type Field, type Fields } from './described-object';
import { EVENT_FILLER, parseEventRow } from './event-row';

const START = /^Name:\s+([a-z\d][a-z\d.-]{0,252})$/;
const KEY = /^([A-Z][\w -]{0,40}):(?:\s+|$)/;
const CUT = /^[[(]?(?:\.{3}|…)[\])]?$/;

function readFields(first: Line, lines: Lines) {
  let field: Field = { value: START.exec(first.head)![1]!, below: [] };
  const fields: Fields = new Map([['Name', field]]);
  const messages: Line[] = [];
  let last = first.number;
  for (let line; (line = lines.peek()); last = lines.next()!.number) {
    const key = line.indent <= first.indent ? KEY.exec(line.head) : null;
    if (key?.[1] === 'Name' || key?.[1] === 'Events' || isSocketLine(line.head)) break;
    if (line.indent > first.indent) field.below.push({ indent: line.indent, text: line.head });
    else if (key) {
      // A Service repeats its keys for each port.
      const value = line.head.slice(key[0].length);
      fields.set(key[1]!, (field = fields.get(key[1]!) ?? { value: '', below: [] }));
      if (field.value) field.below.push({ indent: line.indent, text: value });
      else field.value = value;
    } else if (!CUT.test(line.head)) break;
    messages.push(line);
  }
  return { fields, messages, last };
}

/** Reads `kubectl describe` of a Node, Pod or Service, with its events. */
export function readDescription(first: Line, source: Source): boolean {
  if (!START.test(first.head)) return false;
  const { capture, lines, terminal } = source;
  const origin = terminal.originOf(first);
  const { fields, messages, last } = readFields(first, lines);
  const name = fields.get('Name')!.value;
  const typed = terminal.command?.kubectl;
  const asked = typed?.verb === 'describe' && name.startsWith(typed.name ?? '') ? typed : undefined;
  const namespace = fields.get('Namespace')?.value ?? asked?.namespace;
  const kind = describedKind(fields, asked?.kind, lines.peek()?.head === 'Events:');

  const events: CapturedObject[] = [];
  const subject = { kind: kind ?? asked?.kind ?? (namespace ? 'Pod' : 'Object'), name, namespace };
  for (let line; (line = lines.peek()); lines.next()) {
    const raw = parseEventRow(line.text, subject);
    if (raw) events.push({ origin, line: line.number, raw });
    else if (!EVENT_FILLER.test(line.head) && !/^[-\s]+$/.test(line.head) && !CUT.test(line.head)) break;
  }
  // A container's state may quote the end of its log.
  const writer = kind === 'Pod' ? { ...origin, pod: { namespace, name } } : origin;
  for (const { text, number } of messages) addBindErrors(text, number, writer, source);

  const raw =
    kind &&
    describedObject(
      kind,
      fields,
      events.map((event) => event.raw),
    );
  if (raw) capture.objects.push({ origin, line: first.number, raw });
  else capture.unread.unknownFormat(first.number, last);
  for (const event of events) capture.objects.push(event);
  return true;
}
