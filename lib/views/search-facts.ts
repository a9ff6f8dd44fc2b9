import { plural } from '@/lib/model/count';
import { listFacts, shortImage, type NamedFact } from '@/lib/model/node-facts';
import { filteredFleetPath, nodePath } from '@/lib/model/paths';
import { forEachFacts } from './each-facts';
import type { Hit } from './search-ports';
import type { Snapshot } from './snapshot';

/** Any shorter text is part of some id or hash. */
const LEAST_OF_AN_ID = 6;
const PORT_NUMBER = /^\d{1,5}$/;

/** Versions, images, revisions and ids, also as a lead words them: "kernel 6.8", "node-problem-detector v0.8.21". */
export async function searchFacts(cluster: string, snapshot: Snapshot, query: string): Promise<Hit[]> {
  if (PORT_NUMBER.test(query)) return [];
  const part = query.toLowerCase();
  const matches = ({ name, value, isId }: NamedFact) =>
    isId
      ? part.length >= LEAST_OF_AN_ID && value.toLowerCase().includes(part)
      : `${name} ${value}\n${name === 'image' ? shortImage(value) : ''}`.toLowerCase().includes(part);

  const found = new Map<string, { name: string; nodes: Set<string> } | undefined>();
  await forEachFacts(snapshot, (node, facts) => {
    for (const fact of listFacts(facts)) {
      if (!found.has(fact.value))
        found.set(fact.value, matches(fact) ? { name: fact.name, nodes: new Set() } : undefined);
      found.get(fact.value)?.nodes.add(node);
    }
  });
  return [...found].flatMap(([value, hit]): Hit[] => {
    if (!hit) return [];
    const [only] = hit.nodes.size === 1 ? hit.nodes : [];
    const url = only ? nodePath(cluster, only) : filteredFleetPath(cluster, { fact: value });
    return [{ type: 'fact', label: value, detail: `${hit.name} on ${only ?? plural(hit.nodes.size, 'node')}`, url }];
  });
}
