import { evidenceOf, gather } from '@/lib/diagnosis/evidence';
import { describeRule, removal, ruleEvidence, ruleTarget, showRule } from '@/lib/diagnosis/forward-wording';
import type { Rule, RuleResult } from '@/lib/diagnosis/rule';
import { describeUse, listOf, nameOf, paragraph } from '@/lib/diagnosis/wording';
import type { Ledger } from '@/lib/ledger/ledger';
import { isHeld, isPodUse, isRuleUse, type Held, type PodUse, type RuleUse } from '@/lib/ledger/port-use';
import { isAhead, isHostPortRule, sameFamily } from '@/lib/ledger/rule-uses';
import { groupsOf, type NonEmpty } from '@/lib/model/group-by';
import { portKey } from '@/lib/model/port';
import { isSeen } from '@/lib/model/sight';

/** `loser` should get the traffic that the rule takes. It is a later rule where no pod is in sight. */
type Stale = { use: RuleUse; loser?: Held | PodUse | RuleUse };

export const staleForward: Rule = ({ ledger }) => {
  if (!isSeen(ledger.view)) return [];
  const stale = ledger.uses.filter(isRuleUse).flatMap((use) => (isHostPortRule(use.rule) && judge(use, ledger)) || []);
  return groupsOf(stale, ({ use }) => portKey(use)).map((alike) => resultOf(alike, ledger));
};

/** The ledger has given every known pod its own rules, so this one is stale unless its pod is out of sight. */
function judge(use: RuleUse, ledger: Ledger): Stale | undefined {
  const { rule } = use;
  const others = ledger.collisions(use).map(({ other }) => other);
  const pods = others.filter(isPodUse).filter(({ pod }) => !pod.terminating);
  // The scheduler gives a host port to one pod at a time, so another pod or a later rule on the port shows it to be stale.
  const later = others
    .filter(isRuleUse)
    .find(
      (other) => isHostPortRule(other.rule) && other.rule.toAddress !== rule.toAddress && isAhead(rule, other.rule),
    );
  if (!ledger.view.allPods && !later && !pods.some(({ via }) => via !== 'probe')) return undefined;

  const losesTraffic = ({ rules = [] }: PodUse) =>
    rules.every((own) => !sameFamily(own, rule) || isAhead(own, rule) !== true);
  const loser = pods.length ? pods.find(losesTraffic) : others.find(isHeld);
  return { use, loser: loser ?? (pods.length || ledger.view.allPods ? undefined : later) };
}

function describeLoser(loser: NonNullable<Stale['loser']>) {
  const evidence = [evidenceOf(loser)];
  if (isRuleUse(loser)) return { name: 'a newer pod', full: `the newer pod at ${ruleTarget(loser.rule)}`, evidence };
  if (isHeld(loser)) return { name: nameOf(loser), full: describeUse(loser), evidence };
  const full = `${describeUse(loser)}${loser.pod.ips ? ` (${loser.pod.ips.join(', ')})` : ''}`;
  return { name: nameOf(loser), full, evidence: [...(loser.rules ?? []).map(ruleEvidence), ...evidence] };
}

function resultOf(all: NonEmpty<Stale>, { view }: Ledger): RuleResult {
  const { use, loser } = all.find((stale) => stale.loser) ?? all[0];
  const rules = all.map((stale) => stale.use.rule);
  const losing = loser && describeLoser(loser);
  const { protocol, port } = use;
  const unseen = loser && isRuleUse(loser);
  return {
    kind: 'stale-forward',
    severity: loser ? 'critical' : 'warning',
    subject: portKey(use),
    holder: losing?.name,
    ports: [{ protocol, port }],
    title: losing
      ? `A stale hostPort rule takes port ${port} from ${losing.name}`
      : `A stale hostPort rule is left on port ${port}`,
    summary: paragraph(
      `${describeRule(use.rule)} forwards ${portKey(use)} to ${listOf(rules.map(ruleTarget), 4)}, ${unseen ? 'ahead of a later rule for the same port, so its pod is most likely gone' : 'where no pod with that hostPort runs any more'}.`,
      losing
        ? `It takes the traffic that ${losing.full} should get.`
        : 'It takes no traffic from a running pod now, but would from the next one on that port.',
    ),
    ...removal(
      rules,
      `${unseen || !view.allPods ? `Check that no pod has ${listOf(rules.map(({ toAddress = '' }) => toAddress))}, then delete` : 'Delete'} the rule on the node`,
    ),
    command: showRule(use.rule),
    evidence: gather(rules.map(ruleEvidence), losing?.evidence ?? []),
    explains: all.map((stale) => stale.use),
  };
}
