import { factsOf, type NodeFacts } from '@/lib/model/node-facts';
import { forEachView } from './each-view';
import type { Snapshot } from './snapshot';
import { snapshotCache } from './snapshot-cache';

const cached = snapshotCache<Map<string, NodeFacts>>();

export const factsByNode = (snapshot: Snapshot) =>
  cached(snapshot, {}, async () => {
    if (snapshot.facts) return snapshot.facts();
    const facts = new Map<string, NodeFacts>();
    const names = snapshot.rows.map(({ name }) => name);
    await forEachView(snapshot, names, (view) => facts.set(view.name, factsOf(view)));
    return facts;
  });
