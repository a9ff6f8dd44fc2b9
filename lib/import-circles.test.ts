import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';

const ROOT = new URL('..', import.meta.url);
const FOLDERS = ['app', 'bench', 'components', 'e2e', 'lib', 'scripts'];

/** Imports of types and dynamic imports count too, since a reader has to follow them all. ESLint's rule skips the first. */
function importGraph(sources) {
  const resolve = (from, specifier) => {
    const path = specifier.startsWith('@/') ? specifier.slice(2) : posix.join(posix.dirname(from), specifier);
    return [path, `${path}.ts`, `${path}.tsx`].filter((file) => /^(@\/|\.)/.test(specifier) && sources.has(file));
  };
  const importsOf = (file, text) =>
    ts.preProcessFile(text).importedFiles.flatMap(({ fileName }) => resolve(file, fileName));
  return new Map(Array.from(sources, ([file, text]) => [file, importsOf(file, text)]));
}

function circlesIn(graph) {
  const circles = [];
  const done = new Set();
  function visit(file, path) {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(' → '));
    else if (!done.has(file)) {
      for (const imported of graph.get(file)) visit(imported, [...path, file]);
      done.add(file);
    }
  }
  for (const file of graph.keys()) visit(file, []);
  return circles;
}

test('a circle is found through any kind of import', () => {
  const sources = new Map([
    ['lib/a.ts', "import type { B } from './x/b';"],
    ['lib/x/b.tsx', "export * from '@/lib/c';"],
    ['lib/c.ts', "await import('./a');"],
  ]);
  expect(circlesIn(importGraph(sources))).toEqual(['lib/a.ts → lib/x/b.tsx → lib/c.ts → lib/a.ts']);
});

test('the project has no import circles', () => {
  const files = FOLDERS.flatMap((folder) =>
    readdirSync(new URL(folder, ROOT), { recursive: true }).map((file) => `${folder}/${file}`),
  ).filter((file) => /\.(tsx?|js)$/.test(file));
  const sources = new Map(files.map((file) => [file, readFileSync(new URL(file, ROOT), 'utf8')]));
  expect(circlesIn(importGraph(sources))).toEqual([]);
});
