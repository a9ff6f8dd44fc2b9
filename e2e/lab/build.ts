import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './root';

const INTERFACE_SOURCES = [
  'app',
  'components',
  'lib/model',
  'docs',
  'next.config.js',
  'postcss.config.js',
  'scripts/build-ui.js',
  'package-lock.json',
];

/** When a file, or anything in a folder, last changed; 0 if there is none. */
function changedAt(path: string): number {
  const stats = statSync(path, { throwIfNoEntry: false });
  const entries = stats?.isDirectory() ? readdirSync(path) : [];
  return Math.max(stats?.mtimeMs ?? 0, ...entries.map((entry) => changedAt(join(path, entry))));
}

/** Builds the command, which takes a second, and the interface if it is older than its sources. */
export function buildCommand(): [string, ...string[]] {
  const builtAt = changedAt(join(ROOT, '.next/BUILD_ID'));
  const current = INTERFACE_SOURCES.every((source) => changedAt(join(ROOT, source)) < builtAt);
  return ['npm', 'run', '--silent', current ? 'build:cli' : 'build'];
}
