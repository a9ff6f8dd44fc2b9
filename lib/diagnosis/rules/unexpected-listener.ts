import { showPodsOn, showSockets } from '@/lib/diagnosis/commands';
import { evidenceOf, gather } from '@/lib/diagnosis/evidence';
import { ruleName, showRule } from '@/lib/diagnosis/forward-wording';
import { BREACH_TITLES, offer, policyEvidence, whyNotAllowed } from '@/lib/diagnosis/policy-wording';
import type { Rule, RuleResult } from '@/lib/diagnosis/rule';
import { distinctPorts, listOf, paragraph, sentence } from '@/lib/diagnosis/wording';
import type { Ledger } from '@/lib/ledger/ledger';
import { isHeld } from '@/lib/ledger/port-use';
import { plural } from '@/lib/model/count';
import { groupsOf, type NonEmpty } from '@/lib/model/group-by';
import { exactPort, looksRandom, openPortsOf, type OpenPort } from '@/lib/policy/open-ports';
import { ownerOfUse } from '@/lib/policy/owners';
import { isBreach, type Breached } from '@/lib/policy/policy';
import { EXPOSURE_WORDS } from '@/lib/policy/policy-text';

/** Past these, findings are folded, so that neither one program nor a policy meant for another cluster floods a fleet. */
const MOST_PER_OWNER = 4;
const MOST_PER_NODE = 12;
const MOST_PORTS_LISTED = 50;

type Unexpected = Breached & { open: OpenPort; owner?: string; random: boolean };

/** A random port is another after each restart and on each node, and is still the same finding. */
const placeOf = ({ open: { port, lastPort }, random }: Unexpected) =>
  random ? 'a random port' : lastPort ? `ports ${port}-${lastPort}` : `port ${port}`;

function common(all: NonEmpty<Unexpected>) {
  const ports = distinctPorts(all.map(({ open }) => open)).slice(0, MOST_PORTS_LISTED);
  const evidence = gather(
    all.map(({ open }) => evidenceOf(open.use)),
    policyEvidence(all),
  );
  return { kind: 'unexpected-listener', severity: 'warning', ports, evidence } as const;
}

function wordsFor({ open: { use }, owner, verdict, rule }: Unexpected, ledger: Ledger) {
  const narrow = verdict === 'wider-address' && `Bind it to ${EXPOSURE_WORDS[rule!.exposure]}.`;
  if (isHeld(use))
    return {
      who: owner === 'kernel' ? 'the kernel' : (owner ?? 'an unknown process'),
      does: 'listens on',
      advice: narrow || 'Find out what opened it, and stop that or close the port.',
    };
  if (use.via === 'rule')
    return {
      who: ruleName(use.rule),
      does: 'forwards',
      advice: narrow || 'Find out what made the forwarding rule, and remove it there.',
      command: showRule(use.rule),
    };
  return {
    who: owner!,
    does: 'has a hostPort on',
    advice: narrow ? `Set its hostIP to ${EXPOSURE_WORDS[rule!.exposure]}.` : 'Take the hostPort out of its manifest.',
    command: showPodsOn(ledger.view.name),
  };
}

function ofOneOwner(all: NonEmpty<Unexpected>, place: string, ledger: Ledger): RuleResult {
  const [first] = all;
  const { owner, verdict, open } = first;
  const { who, does, advice, command } = wordsFor(first, ledger);
  const result = common(all);
  const ports = all.map(({ open, random }) =>
    random ? { ephemeral: true as const, protocol: open.protocol } : exactPort(open),
  );
  return {
    ...result,
    subject: `${owner ?? who} on ${place}`,
    cause: verdict,
    holder: owner,
    component: isHeld(open.use) ? open.use.owners[0]?.component : undefined,
    title: sentence(`${who} ${does} ${place}, ${BREACH_TITLES[verdict]}`),
    summary: paragraph(`${evidenceOf(open.use).text}.`, whyNotAllowed(first)),
    ...offer(advice, first, { owner, ports, all }),
    command: command ?? showSockets(result.ports),
  };
}

function ofManyOwners(all: NonEmpty<Unexpected>): RuleResult {
  const count = plural(distinctPorts(all.map(({ open }) => open)).length, 'port');
  return {
    ...common(all),
    subject: 'many ports',
    title: 'Many ports are open that the policy does not allow',
    summary: `No rule of the policy allows ${count} of ${listOf(all.map(({ owner }) => owner ?? 'an unknown process'))}.`,
    remedy: `The policy may not be written for this kind of node. Check its rules' selectors against the node's labels, or draft rules with portlight policy generate.`,
    command: 'sudo ss -lnptu',
  };
}

export const unexpectedListener: Rule = ({ ledger, policy, hasConflict, isExplained }) => {
  if (!policy) return [];
  const all: Unexpected[] = [];
  for (const open of openPortsOf(ledger)) {
    const judgement = policy.judge(open, ledger.view);
    if (!isBreach(judgement) || hasConflict(open) || isExplained(open.use)) continue;
    // A port that a policy rule lists by its number is not a random one.
    const isListed = judgement.rule?.ports.some((port) => 'from' in port && port.from === open.port);
    const random = !isListed && looksRandom(open.use, ledger);
    all.push({ ...judgement, open, owner: ownerOfUse(open.use, ledger), random });
  }
  const groups = groupsOf(all, ({ owner, verdict }) => `${verdict} ${owner}`).flatMap((owned) => {
    const byPort = groupsOf(owned, placeOf);
    if (byPort.length > MOST_PER_OWNER) return { members: owned, place: 'many ports' };
    return byPort.map((members) => ({ members, place: placeOf(members[0]) }));
  });
  if (groups.length > MOST_PER_NODE) return [ofManyOwners(all as NonEmpty<Unexpected>)];
  return groups.map(({ members, place }) => ofOneOwner(members, place, ledger));
};
