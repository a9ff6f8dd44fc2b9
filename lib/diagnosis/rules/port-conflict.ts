import { RIGHT } from '@/lib/catalog/default-ports';
import type { Blocked } from '@/lib/diagnosis/blocked';
import { blockedByPeers, blockedComponents, blockedEmbedded } from '@/lib/diagnosis/blocked-components';
import { blockedPods } from '@/lib/diagnosis/blocked-pods';
import { showSockets } from '@/lib/diagnosis/commands';
import { adviseOn, type Advice } from '@/lib/diagnosis/conflict-remedy';
import { crowdEvidence, errorEvidence, evidenceOf, gather, podEvidence, probeEvidence } from '@/lib/diagnosis/evidence';
import type { FailedBind } from '@/lib/diagnosis/failed-binds';
import { describeFailed, describeProgram, podProgram } from '@/lib/diagnosis/program';
import type { Rule, RuleInput, RuleResult } from '@/lib/diagnosis/rule';
import {
  describeUse,
  distinctPorts,
  inferredPart,
  listOf,
  nameOf,
  paragraph,
  portsPhrase,
  sentence,
} from '@/lib/diagnosis/wording';
import type { Ledger } from '@/lib/ledger/ledger';
import { compareSockets, isPodUse, type Held, type PortUse } from '@/lib/ledger/port-use';
import { formatEndpoint, isWildcard } from '@/lib/model/address';
import { groupsOf, type NonEmpty } from '@/lib/model/group-by';
import { compareText } from '@/lib/model/names';
import { comparePorts, portKey, samePort, type Port } from '@/lib/model/port';
import { isSeen } from '@/lib/model/sight';

export const portConflict: Rule = (input) => {
  const { ledger, peers } = input;
  const fresh = isSeen(ledger.view);
  const all = withOneProgramPerPod([
    ...input.failedBinds.flatMap(blockedBind),
    ...(fresh ? blockedPods(ledger) : []),
    ...blockedComponents(ledger),
  ]);

  // These needs are only inferred. They add to a program's finding, but give no port a second finding.
  const inferred = [...blockedEmbedded(ledger), ...(fresh ? blockedByPeers(ledger, peers) : [])];
  for (const weak of inferred) {
    const hasFinding = all.some(({ program }) => program.key === weak.program.key);
    if (hasFinding || !all.some(({ use }) => samePort(use, weak.use))) all.push(weak);
  }
  return groupsOf(all, ({ program }) => program.key).map((ports) => conflictOf(ports, inferred, input));
};

function blockedBind(use: FailedBind): Blocked[] {
  const { error, program, others, resolved } = use;
  if (error.cause !== 'address-in-use' || !others.length || resolved) return [];
  const pod = program.podPort ? [podEvidence(program.podPort.pod, `needs ${portKey(error)} on the node`)] : [];
  return [{ use, program, holders: others, evidence: [errorEvidence(error), ...pod] }];
}

/** A pod may be known as a component by only some of its ports or errors. It is still one program, with one finding. */
function withOneProgramPerPod(all: Blocked[]): Blocked[] {
  const components = new Map(
    all.flatMap(({ program: { podPort, component } }) => (podPort && component ? [[podPort.pod, component]] : [])),
  );
  return all.map((each) => {
    const { podPort, component } = each.program;
    return podPort && !component ? { ...each, program: podProgram(podPort, components.get(podPort.pod)) } : each;
  });
}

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
      inferredPart(failedBinds.map(({ error }) => error)),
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
