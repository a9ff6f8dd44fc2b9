import { stripVTControlCharacters } from 'node:util';
import { isMap, isNode, isScalar, LineCounter, parseDocument, type Document } from 'yaml';
import { InputError, messageOf } from '@/lib/model/input-error';
import { decodeText } from '@/lib/model/text';
import { catalogFileSchema, type CatalogEntry } from './catalog-file-schema';
import type { Component } from './component';
import { COMPONENTS } from './components';

type Fault = { path: PropertyKey[]; message: string; key?: string };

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

function override(base: Component | undefined, { singleton, expected, disabled, ...given }: CatalogEntry): Component {
  const component: Component = { processes: [given.name], ports: [], ...base, ...given };
  if (singleton !== undefined) component.singleton = singleton === true ? 'process' : singleton || undefined;
  if (expected !== undefined) component.expected = expected || undefined;
  // A built-in probe goes with the port that it was on.
  if (!given.probes && base?.probes) component.probes = base.probes.filter(({ port }) => hasTcp(component, port));
  return component;
}

const hasTcp = ({ ports }: Component, wanted: number) =>
  ports.some(({ protocol, port }) => protocol === 'tcp' && port === wanted);

function apply(entries: CatalogEntry[]): { components: Component[]; faults: Fault[] } {
  const components = new Map(COMPONENTS.map((component) => [component.name, component]));
  const known = new Set([...components.keys(), ...entries.map(({ name }) => name)]);
  const seen = new Set<string>();
  const faults: Fault[] = [];

  for (const [index, entry] of entries.entries()) {
    const fault = (message: string, ...path: PropertyKey[]) =>
      faults.push({ path: ['components', index, ...path], message });
    const base = components.get(entry.name);
    const component = override(base, entry);
    if (seen.has(entry.name)) fault(`${entry.name} is listed twice`, 'name');
    else if (entry.disabled && !base) fault(`there is no built-in ${entry.name} to disable`, 'name');
    seen.add(entry.name);
    entry.probes?.forEach(({ port }, at) => {
      if (!hasTcp(component, port)) fault(`${port} is not among the TCP ports of ${entry.name}`, 'probes', at, 'port');
    });
    for (const field of ['embeds', 'replaces'] as const) {
      entry[field]?.forEach((name, at) => known.has(name) || fault(`no component is named ${name}`, field, at));
    }
    // Last in the list, so that the file's process names win over built-in ones.
    components.delete(entry.name);
    if (!entry.disabled) components.set(entry.name, component);
  }
  return { components: [...components.values()], faults };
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
  const { components, faults } = apply(parsed.data.components ?? []);
  if (faults.length) throw refusal(faults);
  return components;
}
