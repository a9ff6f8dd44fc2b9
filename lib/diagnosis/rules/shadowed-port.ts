import { RIGHT, rightTo } from '@/lib/catalog/default-ports';
import { describeObject } from '@/lib/diagnosis/commands';
import { declarationEvidence, gather, socketEvidence } from '@/lib/diagnosis/evidence';
import type { Rule, RuleResult } from '@/lib/diagnosis/rule';
import {
  describeHolder,
  describeUser,
  distinctPorts,
  holderName,
  listOf,
  portsPhrase,
  userName,
  VIA_WORDS,
} from '@/lib/diagnosis/wording';
import type { Ledger } from '@/lib/ledger/ledger';
import { isHeld, isPodUse, isServiceUse, type Held, type PodUse, type ServiceUse } from '@/lib/ledger/port-use';
import { groupsOf, type NonEmpty } from '@/lib/model/group-by';
import { isSeen } from '@/lib/model/sight';
import { podSubject } from '@/lib/model/workload';

/** A forward takes the traffic of a listener, or a Service that of a hostPort. */
type Shadowed = { loser: Held | PodUse; forward: PodUse | ServiceUse };

export const shadowedPort: Rule = ({ ledger, hasConflict }) => {
  if (!isSeen(ledger.view)) return [];
  const shadowed = ledger.uses.flatMap((loser): Shadowed[] => {
    if (!(isHeld(loser) || (loser.via === 'host-port' && !loser.pod.terminating)) || hasConflict(loser)) return [];
    const forward = ledger
      .collisions(loser)
      .flatMap(({ other, outcome }) => (outcome === 'traffic-taken' && other.how === 'forwarded' ? other : []))
      .find((other) => isHeld(loser) || isServiceUse(other));
    return forward ? [{ loser, forward }] : [];
  });
  return groupsOf(shadowed, subjectOf).map((alike) => resultOf(alike, ledger));
};

const subjectOf = ({ forward }: Shadowed) =>
  isPodUse(forward) ? `pod ${podSubject(forward.pod)}` : describeUser(forward);
const nameOf = (loser: Held | PodUse) => (isHeld(loser) ? holderName(loser) : userName(loser));

function resultOf(all: NonEmpty<Shadowed>, ledger: Ledger): RuleResult {
  const [{ forward, loser }] = all;
  const losers = all.map((each) => each.loser);
  const [names, ports] = [listOf(losers.map(nameOf), 3), portsPhrase(losers)];
  const via = VIA_WORDS[forward.via];
  const rule = `the ${via} of ${describeUser(forward)}`;
  const component = isHeld(loser) ? ledger.componentOf(loser.owners[0]) : undefined;
  return {
    kind: 'shadowed-port',
    severity: 'warning',
    subject: subjectOf(all[0]),
    holder: nameOf(loser),
    component: component?.name,
    ports: distinctPorts(losers),
    title: `${userName(forward)}'s ${via} ${isHeld(loser) ? `takes ${ports} from` : `shares ${ports} with`} ${names}`,
    summary: isHeld(loser)
      ? `${listOf(losers.filter(isHeld).map(describeHolder), 3)} listens on ${ports}, but ${rule} takes that traffic before it reaches the socket. No bind fails, so neither side logs an error.`
      : `Both ${rule} and the hostPort of ${describeUser(loser)} forward ${ports}, and only the rule that comes first gets the traffic. Neither side logs an error.`,
    remedy:
      rightTo(loser, component, ledger.catalog) === RIGHT.full
        ? `Change ${rule}. Leave ${names} where it is: the port is its own.`
        : forward.via === 'node-port'
          ? `Move ${names} to a port outside the NodePort range, or give ${describeUser(forward)} another nodePort.`
          : `Change ${rule}, or move ${names} to another port if the cluster is meant to have this one.`,
    command: isPodUse(forward) ? describeObject('pod', forward.pod) : describeObject('service', forward.service),
    evidence: gather(
      losers.map((each) => (isHeld(each) ? socketEvidence(each) : declarationEvidence(each))),
      all.map((each) => declarationEvidence(each.forward)),
    ),
  };
}
