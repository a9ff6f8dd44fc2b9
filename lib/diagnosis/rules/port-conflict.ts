import { describeClaimant } from '@/lib/diagnosis/claimant';
import {
  componentClaims,
  embeddedClaims,
  errorClaim,
  peerClaims,
  withOneClaimantPerPod,
  type Claim,
} from '@/lib/diagnosis/claims';
import { showSockets } from '@/lib/diagnosis/commands';
import { adviseOn, type Advice } from '@/lib/diagnosis/conflict-remedy';
import { compareSockets, gather, probeEvidence, socketEvidence } from '@/lib/diagnosis/evidence';
import { compareText, groupsOf, type Group } from '@/lib/diagnosis/grouping';
import { staleness, type Leads, type Rule } from '@/lib/diagnosis/leads';
import { podClaims } from '@/lib/diagnosis/pod-claims';
import { RIGHT, rightTo } from '@/lib/diagnosis/rights';
import { mainOwner, type Holder, type Scene } from '@/lib/diagnosis/scene';
import {
  describeHolder,
  distinctPorts,
  holderName,
  listOf,
  paragraph,
  portsPhrase,
  sentence,
} from '@/lib/diagnosis/wording';
import { formatEndpoint, isWildcard } from '@/lib/model/address';
import { comparePorts, portKey, type Port } from '@/lib/model/port';

export const portConflict: Rule = (scene, leads, peers) => {
  const complaints = leads.takeComplaints(
    ({ error, rivals, settled }) => error.cause === 'address-in-use' && rivals.length > 0 && !settled,
  );
  const seen = withOneClaimantPerPod([
    ...complaints.map(errorClaim),
    ...(scene.fresh ? podClaims(scene) : []),
    ...componentClaims(scene),
  ]);
  leads.contest(seen);

  // These signs of need are the weakest: they back a claimant seen above, but add no second one to a port.
  const claimants = new Set(seen.map(({ claimant }) => claimant.key));
  const inferred = [...embeddedClaims(scene), ...(scene.fresh ? peerClaims(scene, peers) : [])].filter((claim) => {
    leads.explained.add(claim.claimant.key);
    if (leads.isContested(claim) && !claimants.has(claim.claimant.key)) return false;
    leads.contest([claim]);
    claimants.add(claim.claimant.key);
    return true;
  });

  return groupsOf([...seen, ...inferred], ({ claimant }) => claimant.key).map((claims) =>
    conflictOf(claims, scene, leads),
  );
};

const SOURCES = ['error', 'pod', 'component', 'peers'];
const strongestFirst = (a: Claim, b: Claim) =>
  Number(!a.claimant.need) - Number(!b.claimant.need) ||
  SOURCES.indexOf(a.source) - SOURCES.indexOf(b.source) ||
  comparePorts(a, b) ||
  compareText(describeClaimant(a.claimant), describeClaimant(b.claimant));

function conflictOf(claims: Group<Claim>, scene: Scene, leads: Leads) {
  const [lead] = claims.sort(strongestFirst);
  const { claimant } = lead;
  const holder = lead.rivals.toSorted(compareSockets)[0]!;
  const holders = [...new Set(claims.flatMap(({ rivals }) => rivals))].sort(compareSockets);
  const ports = distinctPorts(claims);
  const keys = new Set(ports.map(portKey));
  const probes = leads.takeReadings(({ probe }) => keys.has(`tcp/${probe.port}`));
  const advice = adviseOn(lead, holder, scene);
  const holdings = groupsOf(holders, describeHolder)
    .slice(0, 4)
    .map(
      (sockets) =>
        `${describeHolder(sockets[0])} holds ${listOf(
          sockets.map(({ address, port }) => formatEndpoint(address, port)),
          4,
        )}`,
    );
  leads.explained.add(claimant.key);

  return {
    kind: 'port-conflict' as const,
    severity: claimant.component ? ('critical' as const) : ('warning' as const),
    subject: claimant.key,
    holder: holderName(holder),
    component: claimant.component?.name,
    ports,
    title: sentence(titleOf(lead, holder, holders, advice, scene)),
    summary: paragraph(
      `${holdings.join(', and ')}, ${needOf(lead, distinctPorts(claims.filter(({ source }) => source === lead.source)), scene)}.`,
      probes.some(({ probe }) => probe.status === 200) &&
        `Health checks on that port reach ${holderName(holder)} instead, and pass.`,
    ),
    ...advice,
    command: showSockets(ports),
    evidence: gather(
      holders.map(socketEvidence),
      claims.flatMap(({ evidence }) => evidence),
      probes.map(({ probe }) => probeEvidence(probe)),
    ),
    ...staleness(scene),
  };
}

function titleOf(lead: Claim, holder: Holder, holders: Holder[], { move }: Advice, scene: Scene): string {
  const { name, component, unnamed } = lead.claimant;
  const rival = holderName(holder);
  const ports = portsPhrase(holders.filter((other) => holderName(other) === rival));
  if (rival === name) return `Another ${name} holds ${ports}`;
  if (unnamed && !component) return `${rival} blocks a bind of ${ports}`;
  if (move === 'holder') return `${rival} holds ${name}'s ${ports}`;
  const rightful = rightTo(lead, scene.componentOf(mainOwner(holder)), scene.catalog) === RIGHT.full;
  return rightful ? `${name} wants ${rival}'s ${ports}` : `${name} wants ${ports}, which ${rival} holds`;
}

function needOf({ source, claimant, address, protocol, port }: Claim, ports: Port[], { view }: Scene): string {
  const who = describeClaimant(claimant);
  if (source === 'peers') return `which ${who} holds on other nodes of this pool`;
  if (source === 'pod') return `which ${who} needs on the host's network`;
  if (source === 'component') {
    const caveat = view.complete[protocol] ? '' : ' (the listing is partial, so it may have been given another port)';
    return `so ${who} runs without its ${portsPhrase(ports)}${caveat}`;
  }
  const target = address && !isWildcard(address) ? formatEndpoint(address, port) : portsPhrase(ports);
  return claimant.unnamed && claimant.component
    ? `so a program, probably ${who}, cannot bind ${target}`
    : `so ${who} cannot bind ${target}`;
}
