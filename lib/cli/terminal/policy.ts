import type { Catalog } from '@/lib/catalog/catalog';
import { ServiceUses } from '@/lib/ledger/service-uses';
import { plural, someOf } from '@/lib/model/count';
import type { ClusterFacts } from '@/lib/model/node-view';
import type { OwnerPorts, PolicyReview, RuleUsage } from '@/lib/model/policy';
import type { Policy } from '@/lib/policy/policy';
import { describePolicyRule } from '@/lib/policy/policy-text';
import { PolicyReviewer } from '@/lib/policy/review';
import type { Page } from './page';

const MOST_LISTED = 30;

/** What `-o json` says of a policy, beside its findings. */
export type PolicyNotes = {
  unusedRules: RuleUsage[];
  expiredRules: RuleUsage[];
} & Pick<PolicyReview, 'unverified' | 'unseenCount'>;

export const policyNotes = ({ rules, unverified, unseenCount }: PolicyReview): PolicyNotes => ({
  unusedRules: rules.filter(({ nodesUsing }) => nodesUsing === 0),
  expiredRules: rules.filter(({ expired }) => expired),
  unverified,
  unseenCount,
});

export function policyNotesOf({ nodes, services }: ClusterFacts, policy: Policy, catalog: Catalog): PolicyNotes {
  const reviewer = new PolicyReviewer(policy, catalog, new ServiceUses(services));
  for (const view of nodes) reviewer.add(view);
  return policyNotes(reviewer.result());
}

export const describeOwnerPorts = ({ owner = 'an unknown process', port, nodeCount }: OwnerPorts) =>
  `${owner} on ${port} (${plural(nodeCount, 'node')})`;

function printRules(page: Page, heading: string, rules: RuleUsage[], remark: (rule: RuleUsage) => string) {
  if (rules.length) page.heading(heading);
  for (const rule of rules.slice(0, MOST_LISTED))
    page.paragraph(`Line ${rule.line}: ${describePolicyRule(rule)}${remark(rule)}`, { indent: 2, label: '-' });
  if (rules.length > MOST_LISTED)
    page.paragraph(`and ${plural(rules.length - MOST_LISTED, 'more rule')}, with -o json`, { indent: 2 });
}

export function printPolicyNotes(page: Page, notes: Partial<PolicyNotes> = {}) {
  const { unusedRules = [], expiredRules = [], unverified = [], unseenCount } = notes;
  printRules(page, 'Policy rules that match nothing', unusedRules, ({ nodes, nodesCovered }) =>
    nodes && !nodesCovered ? `. No node matches ${nodes}` : '',
  );
  if (unusedRules.length && unseenCount)
    page.paragraph(`They may be in use on the ${plural(unseenCount, 'node')} not seen whole.`, { indent: 2 });
  printRules(page, 'Policy rules that have expired', expiredRules, ({ expires }) => `, until ${expires}`);
  if (!unverified.length) return;
  page.heading('Not checked against the policy');
  page.paragraph(someOf(unverified.map(describeOwnerPorts)), { indent: 2 });
  page.paragraph(
    "The input lacks the owner, pod, unit or node labels that a rule names, or shows a random UDP port that may be a client's.",
    { indent: 2 },
  );
}
