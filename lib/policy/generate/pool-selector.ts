import { uniqueBy } from '@/lib/model/group-by';
import { parseLabelSelector } from '@/lib/model/label-selector';
import type { Labels } from '@/lib/model/names';

const valuesOf = (nodes: Labels[], key: string) => [...new Set(nodes.flatMap((labels) => labels[key] ?? []))].sort();

/** What every node of `inside` meets, the narrowest first. */
function requirementsOf(inside: Labels[], outside: Labels[]): string[] {
  const keys = [...new Set([...inside, ...outside].flatMap(Object.keys))].sort();
  const present = keys.flatMap((key) => {
    if (!inside.every((labels) => Object.hasOwn(labels, key))) return [];
    const values = valuesOf(inside, key);
    if (values.includes('') || key.startsWith('node-role.')) return key;
    return values.length > 1 ? `${key} in (${values.join(',')})` : `${key}=${values[0]}`;
  });
  return [...present, ...keys.flatMap((key) => (valuesOf(inside, key).length ? [] : `!${key}`))];
}

/** A selector for all of `inside` and as little of `outside` as labels allow. It is `exact` if that is none. */
export function selectorBetween(inside: Labels[], outside: Labels[]): { nodes?: string; exact: boolean } {
  const candidates = (inside.length ? requirementsOf(inside, outside) : []).map((text) => ({
    text,
    matches: parseLabelSelector(text),
  }));
  const chosen: string[] = [];
  let left = uniqueBy(outside, (labels) => JSON.stringify(labels));
  while (left.length) {
    const [best] = candidates
      .map(({ text, matches }) => ({ text, left: left.filter(matches) }))
      .sort((a, b) => a.left.length - b.left.length);
    if (!best || best.left.length === left.length) break;
    chosen.push(best.text);
    left = best.left;
  }
  return { nodes: chosen.join(',') || undefined, exact: left.length === 0 };
}
