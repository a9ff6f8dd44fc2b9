import type { Line, Lines } from '@/lib/capture/lines';
import { parseBindError } from '@/lib/objects/bind-error';

export type DumpText = { syntax: 'YAML' | 'JSON'; rows: string[]; numbers: number[] };

const YAML_START =
  /^(?:- +)?["']?(?:apiVersion["']?: +["']?[\w./-]+["']?|kind: +["']?[A-Z]\w+["']?|action: \w+|items:|metadata:)(?: +#.*)?$/;
const YAML_KEY = /^["']?([a-z][A-Za-z]*)["']?:(?: |$)/;
const JSON_START = /^(?:\[\s*)?\{$|^\[$|^(?:\[\s*)?\{\s*"/;
const JSON_ROW = /^(?:["{}[\],]|-?[\d.]+,?$|true|false|null)/;

/** A document ends where the text stops looking like one, or where a key comes again because another follows. */
function yamlText(first: Line, lines: Lines): DumpText {
  const dump: DumpText = { syntax: 'YAML', rows: [first.text], numbers: [first.number] };
  const keys = new Set([YAML_KEY.exec(first.head)?.[1]]);
  let inList = /^(?:-|items:)/.test(first.head);
  for (let line; (line = lines.peek()) && line.indent >= first.indent && line.host === first.host; lines.next()) {
    if (line.indent === first.indent) {
      const key = YAML_KEY.exec(line.head)?.[1];
      if (key) {
        const isLog = key !== 'message' && key !== 'note' && parseBindError(line.text);
        if (keys.has(key) || isLog || first.head.startsWith('-')) break;
        keys.add(key);
        inList = line.head.endsWith(':');
      } else if (
        !(inList && /^-(?: |$)/.test(line.head)) &&
        !/^#(?! ?(?:sudo|ss|ps|netstat|lsof|kubectl) )/.test(line.head)
      )
        break;
    }
    dump.rows.push(' '.repeat(line.indent - first.indent) + line.text);
    dump.numbers.push(line.number);
  }
  return dump;
}

function depthChange(text: string): number {
  let change = 0;
  for (let at = 0, quoted = false; at < text.length; at++) {
    const character = text[at];
    if (character === '"') quoted = !quoted;
    else if (quoted) at += character === '\\' ? 1 : 0;
    else if (character === '{' || character === '[') change++;
    else if (character === '}' || character === ']') change--;
  }
  return change;
}

export function jsonText(first: Line, lines: Lines): DumpText {
  const dump: DumpText = { syntax: 'JSON', rows: [first.text], numbers: [first.number] };
  for (let depth = depthChange(first.text), line; depth > 0 && (line = lines.peek()); lines.next()) {
    if (!JSON_ROW.test(line.head) && line.indent <= first.indent) break;
    depth += depthChange(line.text);
    dump.rows.push(line.text);
    dump.numbers.push(line.number);
  }
  return dump;
}

/** Cuts a YAML or JSON document out of the text around it. */
export function takeDumpText(first: Line, lines: Lines): DumpText | undefined {
  if (YAML_START.test(first.head)) return yamlText(first, lines);
  // Most lines that hold a whole JSON object are logs.
  const mayBeDump =
    JSON_START.test(first.head) && (!first.head.includes('"') || /"(?:apiVersion|kind)"/.test(first.text));
  return mayBeDump ? jsonText(first, lines) : undefined;
}
