import { stripVTControlCharacters } from 'node:util';
import { isMap, isNode, isScalar, LineCounter, parseDocument, type Document } from 'yaml';
import { InputError, messageOf } from '@/lib/model/input-error';
import { decodeText } from '@/lib/model/text';
import { catalogFileSchema } from './catalog-file-schema';
import type { Component } from './component';
import { applyOverrides, type Fault } from './overrides';

const MOST_FAULTS = 20;

/** Blanks a title and code fences, and keeps every other line in its place. */
function withoutDecoration(text: string): string {
  const lines = stripVTControlCharacters(text)
    .replaceAll('\u00a0', ' ')
    .split(/\r\n?|\n/);
  const start = lines.findIndex((line) => /^\s*components:/.test(line));
  const isTitle = (line: string, index: number) => index < start && !/^\s*(?:[a-z][\w-]*:|- |\{)/.test(line);
  return lines.map((line, index) => (isTitle(line, index) || /^\s*(?:```\w*\s*)?$/.test(line) ? '' : line)).join('\n');
}

/** Where a fault is: at its key or value, or at the nearest thing around it that the file has. */
function offsetOf(document: Document, { path, key }: Fault): number {
  for (let depth = path.length; depth >= 0; depth--) {
    const node = document.getIn(path.slice(0, depth), true);
    const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined;
    const place = pair?.key ?? node;
    if (isNode(place) && place.range) return place.range[0];
  }
  return 0;
}

export function parseCatalog(file: string, bytes: Uint8Array): Component[] {
  const text = withoutDecoration(decodeText(bytes));
  if (!text.trim()) throw new InputError(`${file} is empty. A catalog that changes nothing reads "components: []".`);
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const placed = (offset: number, message: string) => {
    const { line, col } = lineCounter.linePos(offset);
    return `${file}:${line}:${col}: ${message}`;
  };
  const refusal = (faults: Fault[]) => {
    const lines = faults.slice(0, MOST_FAULTS).map((fault) => {
      const field = fault.key === undefined ? fault.path.findLast((step) => typeof step === 'string') : undefined;
      return placed(offsetOf(document, fault), field ? `${field}: ${fault.message}` : fault.message);
    });
    return new InputError(lines.join('\n'));
  };

  const [syntax] = document.errors;
  if (syntax) {
    const message = syntax.code === 'MULTIPLE_DOCS' ? 'a catalog is one YAML document' : syntax.message;
    throw new InputError(placed(syntax.pos[0], message));
  }
  let value: unknown;
  try {
    value = document.toJS();
  } catch (error) {
    throw new InputError(placed(0, messageOf(error)));
  }

  const parsed = catalogFileSchema.safeParse(value ?? {});
  if (!parsed.success) {
    throw refusal(
      parsed.error.issues.flatMap((issue): Fault[] =>
        issue.code === 'unrecognized_keys'
          ? issue.keys.map((key) => ({ path: issue.path, key, message: `unknown key ${JSON.stringify(key)}` }))
          : [{ path: issue.path, message: issue.message.replace(/^Invalid \w+: /, '') }],
      ),
    );
  }
  const { components, faults } = applyOverrides(parsed.data.components ?? []);
  if (faults.length) throw refusal(faults);
  return components;
}
