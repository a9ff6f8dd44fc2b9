import type { Capture, Place, RawObject } from '@/lib/capture/capture';
import type { Line, Lines } from '@/lib/capture/lines';
import { readLogLine } from '@/lib/capture/log-line';
import { isSocketLine } from '@/lib/capture/sockets/socket-reader';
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
export function readDescription(first: Line, lines: Lines, place: Place, capture: Capture): boolean {
  if (!START.test(first.head)) return false;
  const { fields, messages, last } = readFields(first, lines);
  const name = fields.get('Name')!.value;
  const namespace = fields.get('Namespace')?.value;
  // A description cut down to its name and events is a node's, unless it has a namespace.
  const kind = describedKind(fields) ?? (!namespace && lines.peek()?.head === 'Events:' ? 'Node' : undefined);

  const events: RawObject[] = [];
  for (let line; (line = lines.peek()); lines.next()) {
    const event = parseEventRow(line.text, { kind: kind ?? 'Pod', name, namespace });
    if (event) events.push(event);
    else if (!EVENT_FILLER.test(line.head) && !/^[-\s]+$/.test(line.head) && !CUT.test(line.head)) break;
  }
  // A container's last words are in its state.
  const origin = kind === 'Pod' ? { ...place, pod: { namespace, name } } : place;
  for (const line of messages) readLogLine(line.text, origin, capture);

  if (kind) capture.objects.push({ place, raw: describedObject(kind, fields, events) });
  else capture.gaps.prose(first.number, last);
  for (const raw of events) capture.objects.push({ place, raw });
  return true;
}
