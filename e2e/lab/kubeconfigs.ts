import { readFileSync, writeFileSync } from 'node:fs';
import { parse, stringify } from 'yaml';

/** Writes one kubeconfig with the contexts of several, and gives its path. The first is current. */
export function mergeKubeconfigs(path: string, ...sources: string[]): string {
  const configs = sources.map((source) => parse(readFileSync(source, 'utf8')));
  const lists = ['clusters', 'users', 'contexts'].map((list) => [list, configs.flatMap((config) => config[list])]);
  writeFileSync(path, stringify({ ...configs[0], ...Object.fromEntries(lists) }));
  return path;
}
