import type { Forwarding, ForwardingRule } from '@/lib/model/forwarding';

/** The options of iptables that take any text, and how `iptables -L` shows a string match. */
const FREE_TEXT = /(--comment|--string|--hex-string|STRING match)(?: .*)?$/s;

function withoutText(rule: ForwardingRule): ForwardingRule {
  // A runtime's comment names only the pod, and the command that deletes its stale rule must repeat it.
  const hasText = rule.madeBy !== 'runtime' && rule.args?.some((word) => FREE_TEXT.test(word));
  return {
    ...rule,
    args: hasText ? undefined : rule.args,
    conditions: rule.conditions?.map((text) => text.replace(FREE_TEXT, '$1')),
  };
}

/** Leaves out what people wrote into rules. Without its arguments, a rule's remedy lists the chain and deletes nothing. */
export const withoutRuleText = (forwarding: Forwarding): Forwarding => ({
  ...forwarding,
  rules: forwarding.rules.map(withoutText),
});
