import { stripVTControlCharacters } from 'node:util';
import { isMap, isNode, isScalar, LineCounter, parseDocument, type Document } from 'yaml';
import { z } from 'zod';
import { InputError, messageOf } from '@/lib/model/input-error';
import { decodeText } from '@/lib/model/text';

const MOST_FAULTS = 20;

/** With `key`, the fault is in that key of the map at `path`. */
export type Fault = { path: PropertyKey[]; key?: string; message: string };

type Format = {
  /** What the file is called in an error: "catalog". */
  what: string;
  /** Matches the first line of the content. What is above it may be a title. */
  start: RegExp;
  /** What to write in place of an empty file. */
  ifEmpty: string;
};

/** One item may stand without its brackets. */
export const list = <T extends z.ZodType>(item: T) =>
  z.preprocess((value) => (Array.isArray(value) ? value : value === null ? [] : [value]), z.array(item));

/** Blanks a title and code fences, and keeps every other line in its place. */
function withoutDecoration(text: string, firstLine: RegExp): string {
  const lines = stripVTControlCharacters(text)
    .replaceAll('\u00a0', ' ')
    .split(/\r\n?|\n/);
  const start = lines.findIndex((line) => firstLine.test(line));
  const isTitle = (line: string, index: number) => index < start && !/^\s*(?:[a-z][\w-]*:|- |\{)/.test(line);
  return lines.map((line, index) => (isTitle(line, index) || /^\s*(?:```\w*\s*)?$/.test(line) ? '' : line)).join('\n');
}

/** A YAML file that a person wrote. Every error names its line and column. */
export class YamlFile {
  readonly document: Document.Parsed;
  private readonly lineCounter = new LineCounter();

  constructor(
    private readonly name: string,
    bytes: Uint8Array,
    { what, start, ifEmpty }: Format,
  ) {
    const text = withoutDecoration(decodeText(bytes), start);
    if (!text.trim()) throw new InputError(`${name} is empty. ${ifEmpty}`);
    this.document = parseDocument(text, { lineCounter: this.lineCounter, prettyErrors: false });
    const [syntax] = this.document.errors;
    if (syntax) {
      const message = syntax.code === 'MULTIPLE_DOCS' ? `a ${what} is one YAML document` : syntax.message;
      throw new InputError(this.placed(syntax.pos[0], message));
    }
  }

  read<T>(schema: z.ZodType<T>): T {
    let value: unknown;
    try {
      value = this.document.toJS();
    } catch (error) {
      throw new InputError(this.placed(0, messageOf(error)));
    }
    const { data, error } = schema.safeParse(value ?? {});
    if (!error) return data;
    throw this.refusal(
      error.issues.flatMap((issue): Fault[] =>
        issue.code === 'unrecognized_keys'
          ? issue.keys.map((key) => ({ path: issue.path, key, message: `unknown key ${JSON.stringify(key)}` }))
          : [{ path: issue.path, message: issue.message.replace(/^Invalid \w+: /, '') }],
      ),
    );
  }

  refusal(faults: Fault[]): InputError {
    const lines = faults.slice(0, MOST_FAULTS).map(({ path, key, message }) => {
      const field = key === undefined ? path.findLast((step) => typeof step === 'string') : undefined;
      return this.placed(this.offsetOf(path, key), field ? `${field}: ${message}` : message);
    });
    return new InputError(lines.join('\n'));
  }

  lineOf(path: PropertyKey[]): number {
    return this.lineCounter.linePos(this.offsetOf(path)).line;
  }

  placed(offset: number, message: string): string {
    const { line, col } = this.lineCounter.linePos(offset);
    return `${this.name}:${line}:${col}: ${message}`;
  }

  /** At the key or value, or at the nearest thing around it that the file has. */
  private offsetOf(path: PropertyKey[], key?: string): number {
    for (let depth = path.length; depth >= 0; depth--) {
      const node = this.document.getIn(path.slice(0, depth), true);
      const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined;
      const place = pair?.key ?? node;
      if (isNode(place) && place.range) return place.range[0];
    }
    return 0;
  }
}
