import { RIGHT, rightTo } from '@/lib/catalog/default-ports';
import { blocked, SIGNS, type Blocked } from '@/lib/diagnosis/blocked';
import { blockedByPeers, blockedComponents, blockedEmbedded } from '@/lib/diagnosis/blocked-components';
import { blockedPods } from '@/lib/diagnosis/blocked-pods';
import { showSockets } from '@/lib/diagnosis/commands';
import { adviseOn, type Advice } from '@/lib/diagnosis/conflict-remedy';
import {
  crowdEvidence,
  errorEvidence,
  gather,
  podEvidence,
  probeEvidence,
  socketEvidence,
} from '@/lib/diagnosis/evidence';
import type { FailedBind } from '@/lib/diagnosis/failed-binds';
import { describeProgram, podProgram } from '@/lib/diagnosis/program';
import { staleness, type Rule, type RuleInput, type RuleResult } from '@/lib/diagnosis/rule';
import {
  describeHolder,
  distinctPorts,
  holderName,
  inferredPart,
  listOf,
  paragraph,
  portsPhrase,
  sentence,
} from '@/lib/diagnosis/wording';
import type { Ledger } from '@/lib/ledger/ledger';
import { compareSockets, type Held } from '@/lib/ledger/port-use';
import { formatEndpoint, isWildcard } from '@/lib/model/address';
import { groupsOf, type NonEmpty } from '@/lib/model/group-by';
import { compareText } from '@/lib/model/names';
import { comparePorts, portKey, samePort, type Port } from '@/lib/model/port';
import { isSeen } from '@/lib/model/sight';

export const portConflict: Rule = (input) => {
  const { ledger, peers } = input;
  const fresh = isSeen(ledger.view);
  const failedBinds = input.failedBinds.filter(
    ({ error, others, resolved }) => error.cause === 'address-in-use' && others.length > 0 && !resolved,
  );
  const all = withOneProgramPerPod([
    ...failedBinds.flatMap(blockedBind),
    ...(fresh ? blockedPods(ledger) : []),
    ...blockedComponents(ledger),
  ]);

  // These signs of need are the weakest: they add to a program's finding, but give no port a second finding.
  const inferred = [...blockedEmbedded(ledger), ...(fresh ? blockedByPeers(ledger, peers) : [])];
  for (const weak of inferred) {
    if (all.some(({ program }) => program.key === weak.program.key) || !all.some((other) => samePort(other, weak)))
      all.push(weak);
  }
  return groupsOf(all, ({ program }) => program.key).map((ports) => conflictOf(ports, inferred, input));
};

function blockedBind(failed: FailedBind): Blocked[] {
  const { error, program, others } = failed;
  const pod = program.podPort ? [podEvidence(program.podPort.pod, `needs ${portKey(error)} on the node`)] : [];
  return blocked(failed, {
    sign: 'error',
    program,
    holders: others,
    failedBind: failed,
    evidence: [errorEvidence(error), ...pod],
  });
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

const surestFirst = (a: Blocked, b: Blocked) =>
  Number(!a.program.podPort) - Number(!b.program.podPort) ||
  SIGNS.indexOf(a.sign) - SIGNS.indexOf(b.sign) ||
  comparePorts(a, b) ||
  compareText(describeProgram(a.program), describeProgram(b.program));

function conflictOf(all: NonEmpty<Blocked>, inferred: Blocked[], { ledger, badProbes }: RuleInput): RuleResult {
  const [main] = all.sort(surestFirst);
  const { program } = main;
  const holder = main.holders[0]!;
  const holders = [...new Set(all.flatMap((each) => each.holders))].sort(compareSockets);
  const ports = distinctPorts(all);
  const probes = badProbes.filter(({ probe }) =>
    ports.some(({ protocol, port }) => protocol === 'tcp' && port === probe.port),
  );
  const advice = adviseOn(main, holder, ledger);
  const holdings = groupsOf(holders, describeHolder)
    .slice(0, 4)
    .map((sockets) => {
      const endpoints = sockets.map(({ address, port }) => formatEndpoint(address, port));
      return `${describeHolder(sockets[0])} holds ${listOf(endpoints, 4)}`;
    });

  return {
    kind: 'port-conflict',
    severity: program.component ? 'critical' : 'warning',
    subject: program.key,
    holder: holderName(holder),
    component: program.component?.name,
    ports,
    title: sentence(titleOf(main, holders, advice, ledger)),
    summary: paragraph(
      `${holdings.join(', and ')}, ${needOf(
        main,
        all.filter(({ sign }) => sign === main.sign),
        ledger,
      )}.`,
      inferredPart(all.flatMap(({ failedBind }) => failedBind?.error ?? [])),
      probes.some(({ probe }) => probe.status === 200) &&
        `Health checks on that port reach ${holderName(holder)} instead, and pass.`,
    ),
    ...advice,
    command: showSockets(ports),
    evidence: gather(
      crowdEvidence(main, ledger),
      holders.map(socketEvidence),
      all.flatMap(({ evidence }) => evidence),
      probes.map(({ probe }) => probeEvidence(probe)),
    ),
    ...staleness(ledger),
    explains: {
      failedBinds: all.flatMap(({ failedBind }) => failedBind ?? []),
      probes,
      components: [main, ...inferred.filter((weak) => ports.some((port) => samePort(port, weak)))].map(
        (each) => each.program.key,
      ),
    },
  };
}

function titleOf(main: Blocked, holders: Held[], { move }: Advice, ledger: Ledger): string {
  const { name, component, unnamed } = main.program;
  const holder = holderName(main.holders[0]!);
  const ports = portsPhrase(holders.filter((other) => holderName(other) === holder));
  if (holder === name) return `Another ${name} holds ${ports}`;
  if (unnamed && !component) return `${holder} blocks a bind of ${ports}`;
  if (move === 'holder') return `${holder} holds ${name}'s ${ports}`;
  const rightful = rightTo(main, ledger.componentOf(main.holders[0]!.owners[0]), ledger.catalog) === RIGHT.full;
  return rightful ? `${name} wants ${holder}'s ${ports}` : `${name} wants ${ports}, which ${holder} holds`;
}

function needOf({ sign, program, address, protocol, port }: Blocked, ports: Port[], { view }: Ledger): string {
  const who = describeProgram(program);
  if (sign === 'peers') return `which ${who} holds on other nodes of this pool`;
  if (sign === 'pod') return `which ${who} needs on the host's network`;
  if (sign === 'component') {
    const caveat = view.complete[protocol] ? '' : ' (the listing is partial, so it may have been given another port)';
    return `so ${who} runs without its ${portsPhrase(ports)}${caveat}`;
  }
  const target = isWildcard(address) ? portsPhrase(ports) : formatEndpoint(address, port);
  return `so ${program.unnamed && program.component ? `a program, probably ${who},` : who} cannot bind ${target}`;
}
