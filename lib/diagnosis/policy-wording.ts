import { widest, type Exposure } from '@/lib/model/address-exposure';
import type { Evidence } from '@/lib/model/finding';
import type { PolicyPort } from '@/lib/model/policy';
import { joinPorts } from '@/lib/model/policy-port';
import type { Breach, Breached } from '@/lib/policy/policy';
import { describePolicyRule, EXPOSURE_WORDS, ruleLine } from '@/lib/policy/policy-text';

/** Ends a title: "python3 listens on port 8080, …". */
export const BREACH_TITLES: Record<Breach, string> = {
  'new-port': 'which the policy does not allow',
  'wrong-owner': 'which the policy gives to another owner',
  'wider-address': 'more widely than the policy allows',
  expired: 'whose rule in the policy has expired',
};

export function whyNotAllowed({ verdict, rule }: Breached): string {
  if (!rule) return 'No rule of the policy allows it.';
  const at = `The policy's rule at line ${rule.line}`;
  if (verdict === 'wrong-owner') return `${at} gives that port to ${rule.owner}.`;
  if (verdict === 'expired') return `${at} allowed it until ${rule.expires}.`;
  return `${at} allows it only on ${EXPOSURE_WORDS[rule.exposure]}.`;
}

export const policyEvidence = (breaches: Breached[]): Evidence[] =>
  [...new Set(breaches.flatMap(({ rule }) => rule ?? []))].map((rule) => ({
    type: 'setting',
    text: `Policy, line ${rule.line}: ${describePolicyRule(rule)}, exposure ${rule.exposure}${rule.reason ? `. Reason: ${rule.reason}` : ''}`,
  }));

type Opened = { owner?: string; ports: PolicyPort[]; all: { open: { exposure: Exposure } }[] };

/** `advice` says how to close the port. The remedy ends with the rule that would allow it, which also stands alone. */
export function offer(advice: string, { verdict, rule }: Breached, { owner, ports, all }: Opened) {
  // A rule that is only too narrow or too old keeps its nodes.
  const nodes = verdict === 'wider-address' || verdict === 'expired' ? rule?.nodes : undefined;
  const exposure = widest(all.map(({ open }) => open.exposure));
  const policyRule = ruleLine({ owner, ports: joinPorts(ports), exposure, nodes });
  const renew = verdict === 'expired' ? `move the date at line ${rule!.line} or ` : '';
  return {
    remedy: `${advice} If it is meant to be open, ${renew}add this rule to the policy: ${policyRule}`,
    policyRule,
  };
}
