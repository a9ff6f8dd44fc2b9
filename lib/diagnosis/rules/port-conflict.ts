import { RIGHT } from '@/lib/catalog/default-ports';
import { inferredPart } from '@/lib/diagnosis/bind-explanation';
import { blockedOn, type Blocked } from '@/lib/diagnosis/blocked';
import { showSockets } from '@/lib/diagnosis/commands';
import { adviseOn, type Advice } from '@/lib/diagnosis/conflict-remedy';
import { crowdEvidence, evidenceOf, gather, probeEvidence } from '@/lib/diagnosis/evidence';
import { describeFailed, describeProgram } from '@/lib/diagnosis/program';
import type { Rule, RuleInput, RuleResult } from '@/lib/diagnosis/rule';
import { describeUse, distinctPorts, listOf, nameOf, paragraph, portsPhrase, sentence } from '@/lib/diagnosis/wording';
import type { Ledger } from '@/lib/ledger/ledger';
import { compareSockets, isPodUse, type Held, type PortUse } from '@/lib/ledger/port-use';
import { formatEndpoint, isWildcard } from '@/lib/model/address';
import { groupsOf, type NonEmpty } from '@/lib/model/group-by';
import { compareText } from '@/lib/model/compare-text';
import { comparePorts, samePort, type Port } from '@/lib/model/port';

export const portConflict: Rule = (input) => {
  const { all, inferred } = blockedOn(input.ledger, input.peers, input.failedBinds);
  return groupsOf(all, ({ program }) => program.key).map((ports) => conflictOf(ports, inferred, input));
};

/** By what shows that a port is needed, the surest first. */
const RANKS = { 'bind-error': 0, 'host-port': 1, 'container-port': 1, probe: 1, component: 2, peers: 3 };

const surestFirst = (a: Blocked, b: Blocked) =>
  Number(!a.program.podPort) - Number(!b.program.podPort) ||
  RANKS[a.use.via] - RANKS[b.use.via] ||
  comparePorts(a.use, b.use) ||
  compareText(describeProgram(a.program), describeProgram(b.program));

function conflictOf(all: NonEmpty<Blocked>, inferred: Blocked[], { ledger, badProbes }: RuleInput): RuleResult {
  const [main] = all.sort(surestFirst);
  const { program } = main;
  const holder = main.holders[0]!;
  const holders = [...new Set(all.flatMap((each) => each.holders))].sort(compareSockets);
  const uses = all.map(({ use }) => use);
  const ports = distinctPorts(uses);
  const isInConflict = (other: Port) => ports.some((port) => samePort(port, other));
  const probes = badProbes.filter(isInConflict);
  const failedBinds = uses.filter((use) => use.via === 'bind-error');
  const programs = [main, ...inferred.filter(({ use }) => isInConflict(use))].map((each) => each.program.key);
  const advice = adviseOn(main, holder, ledger);
  const holdings = groupsOf(holders, describeUse)
    .slice(0, 4)
    .map((sockets) => {
      const endpoints = sockets.map(({ address, port }) => formatEndpoint(address, port));
      return `${describeUse(sockets[0])} holds ${listOf(endpoints, 4)}`;
    });

  return {
    kind: 'port-conflict',
    severity: program.component ? 'critical' : 'warning',
    subject: program.key,
    holder: nameOf(holder),
    component: program.component?.name,
    ports,
    title: sentence(titleOf(main, holders, advice, ledger)),
    summary: paragraph(
      `${holdings.join(', and ')}, ${needOf(main, uses, ledger)}.`,
      inferredPart(failedBinds),
      probes.some(({ probe }) => probe.status === 200) &&
        `Health checks on that port reach ${nameOf(holder)} instead, and pass.`,
    ),
    ...advice,
    command: showSockets(ports),
    evidence: gather(
      crowdEvidence(main.use, ledger),
      holders.map(evidenceOf),
      all.flatMap(({ evidence }) => evidence),
      probes.map(probeEvidence),
    ),
    explains: [...failedBinds, ...probes, ...programs],
  };
}

function titleOf(main: Blocked, holders: Held[], { move }: Advice, ledger: Ledger): string {
  const { name, component, unnamed } = main.program;
  const holder = nameOf(main.holders[0]!);
  const ports = portsPhrase(holders.filter((other) => nameOf(other) === holder));
  if (holder === name) return `Another ${name} holds ${ports}`;
  if (unnamed && !component) return `${holder} blocks a bind of ${ports}`;
  if (move === 'holder') return `${holder} holds ${name}'s ${ports}`;
  const rightful = ledger.rightOf(main.holders[0]!.owners[0], main.use) === RIGHT.full;
  return rightful ? `${name} wants ${holder}'s ${ports}` : `${name} wants ${ports}, which ${holder} holds`;
}

function needOf({ use, program }: Blocked, uses: PortUse[], { view }: Ledger): string {
  const who = describeProgram(program);
  if (use.via === 'peers') return `which ${who} holds on other nodes of this pool`;
  if (isPodUse(use)) return `which ${who} needs on the host's network`;
  const ports = portsPhrase(uses.filter(({ via }) => via === use.via));
  if (use.via === 'component') {
    const caveat = ' (the listing is partial, so it may have been given another port)';
    return `so ${who} runs without its ${ports}${view.complete[use.protocol] ? '' : caveat}`;
  }
  const target = isWildcard(use.address) ? ports : formatEndpoint(use.address, use.port);
  return `so ${describeFailed(program)} cannot bind ${target}`;
}
