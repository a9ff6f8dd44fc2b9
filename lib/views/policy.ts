import { setImmediate } from 'node:timers/promises';
import type { Catalog } from '@/lib/catalog/catalog';
import { poolLabelsOf, poolOf } from '@/lib/diagnosis/pool';
import { ServiceUses } from '@/lib/ledger/service-uses';
import { parseLabelSelector } from '@/lib/model/label-selector';
import { labelsOf } from '@/lib/model/names';
import type { NodeView } from '@/lib/model/node-view';
import type { PolicyDraft, PolicyReview } from '@/lib/model/policy';
import { forEachYielding } from '@/lib/model/yielding';
import { generatePolicy } from '@/lib/policy/generate/generate';
import type { Policy } from '@/lib/policy/policy';
import { PolicyReviewer } from '@/lib/policy/review';
import type { Snapshot } from './snapshot';

const VIEWS_AT_ONCE = 50;

/** Judging a node takes longer than most views of one, so requests get their turn more often than `forEachView` gives it. */
async function visitAll({ rows, views }: Snapshot, visit: (view: NodeView) => void) {
  for (let start = 0; start < rows.length; start += VIEWS_AT_ONCE) {
    await setImmediate();
    await forEachYielding(await views(rows.slice(start, start + VIEWS_AT_ONCE).map(({ name }) => name)), visit);
  }
}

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
