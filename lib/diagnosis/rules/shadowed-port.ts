import { hasAddress } from '@/lib/catalog/behaviour/kube-proxy';
import { RIGHT, rightTo } from '@/lib/catalog/default-ports';
import { whyFixed } from '@/lib/catalog/fixed-ports';
import { describeObject } from '@/lib/diagnosis/commands';
import { evidenceOf, gather } from '@/lib/diagnosis/evidence';
import { describeRule, removal, ruleEvidence, ruleName, ruleTarget, showRule } from '@/lib/diagnosis/forward-wording';
import type { Rule, RuleResult } from '@/lib/diagnosis/rule';
import { whatToChange } from '@/lib/diagnosis/what-to-change';
import { describeUse, distinctPorts, listOf, nameOf, portsPhrase, sentence, VIA_WORDS } from '@/lib/diagnosis/wording';
import type { Ledger } from '@/lib/ledger/ledger';
import {
  isHeld,
  isPodUse,
  isRuleUse,
  isServiceUse,
  type Held,
  type PodUse,
  type RuleUse,
  type ServiceUse,
} from '@/lib/ledger/port-use';
import { isAhead, ruleTakes, sameFamily } from '@/lib/ledger/rule-uses';
import { isLoopback } from '@/lib/model/address';
import { groupsOf, type NonEmpty } from '@/lib/model/group-by';
import { portKey } from '@/lib/model/port';
import { isSeen } from '@/lib/model/sight';
import { podSubject } from '@/lib/model/workload';

/** A forward takes the traffic of a listener, or a Service or a rule that of a hostPort. */
type Shadowed<Forward = PodUse | ServiceUse> = { loser: Held | PodUse; forward: Forward };

/** These makers put a deleted rule back, so it has to go at its source. */
const MAKERS_REMEDIES = new Map([
  ['docker', 'If not, find the container that publishes it with docker ps, and stop it or publish another port.'],
  [
    'firewalld',
    'If not, find it with firewall-cmd --list-all-zones, and take it out with --remove-forward-port, also with --permanent.',
  ],
  [
    'portmap',
    "If not, find the pod with the rule's address. Change its hostPort, or if there is none, import the pods for the command that deletes the rule.",
  ],
]);

export const shadowedPort: Rule = ({ ledger, hasConflict, isExplained }) => {
  if (!isSeen(ledger.view)) return [];
  const declared: Shadowed[] = [];
  const read: Shadowed<RuleUse>[] = [];
  for (const loser of ledger.uses) {
    if (!(isHeld(loser) || (loser.via === 'host-port' && !loser.pod.terminating)) || hasConflict(loser)) continue;
    const forward = ledger
      .collisions(loser)
      .flatMap(({ other, outcome }) => (outcome === 'traffic-taken' && other.how === 'forwarded' ? other : []))
      .find((other) =>
        isRuleUse(other)
          ? !isExplained(other) && takesFrom(other, loser, ledger)
          : isHeld(loser) || isServiceUse(other),
      );
    if (forward && isRuleUse(forward)) read.push({ loser, forward });
    else if (forward) declared.push({ loser, forward });
  }
  return [
    ...groupsOf(declared, subjectOf).map((alike) => shadowedByDeclaration(alike, ledger)),
    ...groupsOf(read, ({ forward }) => portKey(forward)).map((alike) => shadowedByRule(alike, ledger)),
  ];
};

/** A rule takes nothing from a hostPort whose own rule comes first, nor from a program to whose other port it forwards. */
function takesFrom({ rule }: RuleUse, loser: Held | PodUse, ledger: Ledger): boolean {
  if (!isHeld(loser))
    return ruleTakes(rule, loser) && !loser.rules?.some((own) => sameFamily(own, rule) && isAhead(own, rule));
  const isLocal = !rule.toAddress || isLoopback(rule.toAddress) || hasAddress(ledger.view, rule.toAddress);
  const target = isLocal ? ledger.listenersOn({ protocol: rule.protocol, port: rule.toPort ?? loser.port }) : [];
  return !target.some(({ owners }) => owners[0]?.pid === loser.owners[0]?.pid);
}

function shadowedByRule(all: NonEmpty<Shadowed<RuleUse>>, ledger: Ledger): RuleResult {
  const [{ forward, loser }] = all;
  const { rule, protocol, port } = forward;
  const rules = all.map((each) => each.forward.rule);
  const losers = all.map((each) => each.loser);
  const name = nameOf(loser);
  const otherwise = whyFixed(loser)
    ? `Stop ${whatToChange(loser, ledger)} if the rule is meant to have this port.`
    : `Move ${whatToChange(loser, ledger)} to another port if the rule is meant to have this one.`;
  const advice = MAKERS_REMEDIES.get(rule.madeBy);
  return {
    kind: 'shadowed-port',
    severity: 'warning',
    subject: `rule ${portKey(forward)}`,
    holder: name,
    component: isHeld(loser) ? loser.owners[0]?.component : undefined,
    ports: [{ protocol, port }],
    title: sentence(`${ruleName(rule)} takes port ${port} from ${name}`),
    summary: sentence(
      `${describeUse(loser)} ${isHeld(loser) ? 'listens on' : 'has host'} port ${port}, but ${describeRule(rule)} forwards that traffic to ${ruleTarget(rule)}. No bind fails, so nothing logs an error.`,
    ),
    ...(advice
      ? { remedy: `${otherwise} ${advice}` }
      : removal(rules, `${otherwise} If not, take it out of whatever adds it, and delete it`)),
    command: showRule(rule),
    evidence: gather(rules.map(ruleEvidence), losers.map(evidenceOf)),
  };
}

const subjectOf = ({ forward }: Shadowed) =>
  isPodUse(forward) ? `pod ${podSubject(forward.pod)}` : describeUse(forward);

function shadowedByDeclaration(all: NonEmpty<Shadowed>, ledger: Ledger): RuleResult {
  const [{ forward, loser }] = all;
  const losers = all.map((each) => each.loser);
  const [names, ports] = [listOf(losers.map(nameOf), 3), portsPhrase(losers)];
  const via = VIA_WORDS[forward.via];
  const rule = `the ${via} of ${describeUse(forward)}`;
  const setting = `the ${via} of ${whatToChange(forward, ledger)}`;
  const moving = listOf(
    losers.map((each) => whatToChange(each, ledger)),
    3,
  );
  const component = isHeld(loser) ? ledger.componentOf(loser.owners[0]) : undefined;
  return {
    kind: 'shadowed-port',
    severity: 'warning',
    subject: subjectOf(all[0]),
    holder: nameOf(loser),
    component: component?.name,
    ports: distinctPorts(losers),
    title: `${nameOf(forward)}'s ${via} ${isHeld(loser) ? `takes ${ports} from` : `shares ${ports} with`} ${names}`,
    summary: isHeld(loser)
      ? `${listOf(losers.filter(isHeld).map(describeUse), 3)} listens on ${ports}, but ${rule} takes that traffic before it reaches the socket. No bind fails, so neither side logs an error.`
      : `Both ${rule} and the hostPort of ${describeUse(loser)} forward ${ports}, and only the rule that comes first gets the traffic. Neither side logs an error.`,
    remedy:
      rightTo(loser, component, ledger.catalog) === RIGHT.full
        ? `Change ${setting}. Leave ${names} where it is: the port is its own.`
        : forward.via === 'node-port'
          ? `Move ${moving} to a port outside the NodePort range, or give ${describeUse(forward)} another nodePort.`
          : whyFixed(loser)
            ? `${whyFixed(loser)} Limit ${setting} to an address that ${names} does not need, or remove one of the two.`
            : `Change ${setting}, or move ${moving} to another port if the cluster is meant to have this one.`,
    command: isPodUse(forward) ? describeObject('pod', forward.pod) : describeObject('service', forward.service),
    evidence: gather(
      losers.map(evidenceOf),
      all.map((each) => evidenceOf(each.forward)),
      isPodUse(forward) ? (forward.rules ?? []).map(ruleEvidence) : [],
    ),
  };
}
