import { describeObject } from '@/lib/diagnosis/commands';
import { evidenceOf, gather } from '@/lib/diagnosis/evidence';
import { BREACH_TITLES, offer, policyEvidence, whyNotAllowed } from '@/lib/diagnosis/policy-wording';
import { distinctPorts, portsPhrase } from '@/lib/diagnosis/wording';
import { serviceUses } from '@/lib/ledger/port-use';
import { plural } from '@/lib/model/count';
import type { Verdict } from '@/lib/model/finding';
import { groupsOf } from '@/lib/model/group-by';
import { groupId } from '@/lib/model/group-id';
import { qualifiedName } from '@/lib/model/names';
import type { NodeView } from '@/lib/model/node-view';
import type { Service } from '@/lib/model/objects';
import type { Policy } from '@/lib/policy/policy';
import { serviceBreaches, servicePolicyPort } from '@/lib/policy/service-ports';

const ADVICE = 'If nothing outside the cluster calls it, make it a ClusterIP Service with no external IP.';

/** A NodePort is open on every node for one cause, so it is one finding of the cluster. */
export function unexpectedServicePorts(services: Service[], views: NodeView[], policy: Policy | undefined): Verdict[] {
  if (!policy) return [];
  const breaches = serviceBreaches(services.flatMap(serviceUses), policy, views);
  return groupsOf(breaches, ({ open, verdict }) => `${verdict} ${qualifiedName(open.use.service)}`).map((all) => {
    const [first] = all;
    const uses = all.map(({ open }) => open.use);
    const owner = qualifiedName(first.open.use.service);
    const verdict: Omit<Verdict, 'group'> = {
      kind: 'unexpected-listener',
      severity: 'warning',
      node: null,
      subject: `Service ${owner}`,
      cause: first.verdict,
      holder: owner,
      ports: distinctPorts(uses),
      title: `Service ${owner} opens ${portsPhrase(uses)}, ${BREACH_TITLES[first.verdict]}`,
      summary: `${evidenceOf(first.open.use).text}, which is unexpected on ${plural(first.nodes, 'node')}. ${whyNotAllowed(first)}`,
      // The rule that is offered has no selector, since the port is open on every node.
      ...offer(ADVICE, { verdict: 'new-port' }, { owner, ports: uses.map(servicePolicyPort), all }),
      command: describeObject('service', first.open.use.service),
      evidence: gather(uses.map(evidenceOf), policyEvidence(all)),
    };
    return { ...verdict, group: groupId(verdict) };
  });
}
