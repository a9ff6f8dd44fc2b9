import type { Catalog } from '@/lib/catalog/catalog';
import { poolLabelsOf, poolOf } from '@/lib/diagnosis/pool';
import { ServiceUses } from '@/lib/ledger/service-uses';
import { parseLabelSelector } from '@/lib/model/label-selector';
import { labelsOf } from '@/lib/model/names';
import type { NodeView } from '@/lib/model/node-view';
import type { PolicyDraft, PolicyReview } from '@/lib/model/policy';
import { generatePolicy } from '@/lib/policy/generate/generate';
import type { Policy } from '@/lib/policy/policy';
import { PolicyReviewer } from '@/lib/policy/review';
import { forEachView } from './each-view';
import type { Snapshot } from './snapshot';

const visitAll = (snapshot: Snapshot, visit: (view: NodeView) => void) =>
  forEachView(
    snapshot,
    snapshot.rows.map(({ name }) => name),
    visit,
  );

export const draftPolicy = (snapshot: Snapshot, catalog: Catalog, poolLabel?: string): Promise<PolicyDraft> =>
  generatePolicy({
    forEachView: (visit) => visitAll(snapshot, visit),
    poolOf: (view) => ({ name: poolOf(view, poolLabel), labels: poolLabelsOf(view, poolLabel) }),
    catalog,
    services: new ServiceUses(snapshot.services),
  });

export async function reviewPolicy(
  snapshot: Snapshot,
  policy: Policy,
  catalog: Catalog,
  selector = '',
): Promise<PolicyReview> {
  const isChosen = parseLabelSelector(selector);
  const reviewer = new PolicyReviewer(policy, catalog, new ServiceUses(snapshot.services));
  await visitAll(snapshot, (view) => isChosen(labelsOf(view)) && reviewer.add(view));
  return reviewer.result();
}
