import { mayForwardInEbpf } from '@/lib/catalog/behaviour/cilium';
import { evidenceOf, gather } from '@/lib/diagnosis/evidence';
import type { Rule } from '@/lib/diagnosis/rule';
import { describeUse, distinctPorts, listOf, nameOf, portsPhrase, sentence } from '@/lib/diagnosis/wording';
import { isListener, isPodUse, isRuleUse, type PortUse } from '@/lib/ledger/port-use';
import { groupsOf } from '@/lib/model/group-by';
import { isSeen } from '@/lib/model/sight';
import { podSubject } from '@/lib/model/workload';

export const missingForward: Rule = ({ ledger, isExplained }) => {
  const { view } = ledger;
  // A stale rule on the port is the finding. docker-proxy forwards without a rule.
  const accountsForIt = (use: PortUse) =>
    isRuleUse(use) ? isExplained(use) : isListener(use) && use.owners[0]?.name.startsWith('docker-pr');
  const missing = ledger.uses
    .filter(isPodUse)
    .filter(({ rules, pod }) => rules?.length === 0 && pod.phase === 'Running' && !pod.terminating)
    .filter((use) => !ledger.on(use).some(accountsForIt));
  if (!missing.length || !isSeen(view) || mayForwardInEbpf(view)) return [];
  const othersWork = ledger.uses.some((use) => isPodUse(use) && use.rules?.length);

  return groupsOf(missing, ({ pod }) => podSubject(pod)).map((uses) => ({
    kind: 'missing-forward',
    severity: 'warning',
    subject: podSubject(uses[0].pod),
    ports: distinctPorts(uses),
    title: `${nameOf(uses[0])}'s hostPort has no forwarding rule`,
    summary: sentence(
      `${listOf(uses.map(describeUse), 3)} runs with host ${portsPhrase(uses)}, but no NAT rule on the node forwards there, so that traffic does not reach it.`,
    ),
    remedy: othersWork
      ? "Other pods' hostPorts have their rules, so this one's were probably flushed. Delete the pod: its rules are made only when it is created."
      : 'Check that the first file in /etc/cni/net.d lists the portmap plugin, with "portMappings": true. If it does, something flushed the rules, such as a firewall reload. Either way, delete the pod afterwards: its rules are made only when it is created.',
    command: `sudo sh -c 'iptables-save -t nat; nft list ruleset' | grep -w -e ${uses[0].port}; sudo grep -l portmap -r /etc/cni/net.d`,
    evidence: gather(uses.map(evidenceOf), [
      { type: 'rule', text: `The node's NAT rules were read, and none forwards ${portsPhrase(uses)} to the pod` },
    ]),
  }));
};
