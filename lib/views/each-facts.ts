import { factsOf, type FactsVisitor } from '@/lib/model/node-facts';
import { forEachView } from './each-view';
import type { Snapshot } from './snapshot';

/** Visits every node's facts, with other requests answered in between. From history, all at once would take tens of megabytes. */
export function forEachFacts(snapshot: Snapshot, visit: FactsVisitor): Promise<void> {
  if (snapshot.visitFacts) return snapshot.visitFacts(visit);
  const names = snapshot.rows.map(({ name }) => name);
  return forEachView(snapshot, names, (view) => visit(view.name, factsOf(view)));
}
