import { labelsOf, type Labels } from '@/lib/model/names';
import { factsOf, type NodeFacts } from '@/lib/model/node-facts';
import type { NodeView } from '@/lib/model/node-view';

/** A node's other facts are stored among its labels, under a key that no label or selector can have. Release 0.1 ignores it. */
const FACTS = '(facts)';

/** The value in `node_labels`. */
export const toStoredLabels = (view: NodeView) => ({
  ...labelsOf(view),
  [FACTS]: { ...factsOf(view), labels: undefined },
});

export function fromStoredLabels(json: string): NodeFacts {
  const labels = JSON.parse(json) as Labels & { [FACTS]?: NodeFacts };
  const facts = { ...labels[FACTS], labels };
  // Copying the other labels instead would take as long as parsing them.
  delete labels[FACTS];
  return facts;
}
