import type { Catalog } from '@/lib/catalog/catalog';
import { compareSeverity, FINDING_KINDS, type Finding, type Verdict } from '@/lib/model/finding';
import type { ClusterFacts, NodeView } from '@/lib/model/node-view';
import { findingId, grouped } from './finding-id';
import { compareText, groupsOf } from './grouping';
import { Leads, type Rule } from './leads';
import { PeerTally, poolOf, type Peers } from './peers';
import { agentSilent } from './rules/agent-silent';
import { bindFailure } from './rules/bind-failure';
import { duplicateOwner } from './rules/duplicate-owner';
import { ephemeralOverlap } from './rules/ephemeral-overlap';
import { localhostUnbindable } from './rules/localhost-unbindable';
import { missingComponent } from './rules/missing-component';
import { portConflict } from './rules/port-conflict';
import { probeFailing } from './rules/probe-failing';
import { shadowedPort } from './rules/shadowed-port';
import { unschedulableHostPort } from './rules/unschedulable-host-port';
import { wrongResponder } from './rules/wrong-responder';
import { Scene } from './scene';
import { ServicePorts } from './service-ports';

/** In order of precedence: a cause comes before its symptoms. */
const RULES: Rule[] = [
  duplicateOwner,
  portConflict,
  localhostUnbindable,
  wrongResponder,
  missingComponent,
  bindFailure,
  probeFailing,
  shadowedPort,
  ephemeralOverlap,
  agentSilent,
];

const worstFirst = (a: Verdict, b: Verdict) =>
  compareSeverity(a, b) ||
  FINDING_KINDS.indexOf(a.kind) - FINDING_KINDS.indexOf(b.kind) ||
  compareText(a.node ?? '', b.node ?? '') ||
  compareText(`${a.subject} ${a.cause}`, `${b.subject} ${b.cause}`);

export function diagnoseNode(
  view: NodeView,
  { catalog, peers, services }: { catalog: Catalog; peers: Peers; services: ServicePorts },
): Verdict[] {
  const scene = new Scene(view, catalog, services);
  const leads = new Leads(scene);
  return RULES.flatMap((rule) => rule(scene, leads, peers))
    .map((verdict) => grouped({ ...verdict, node: view.name }, view.pods))
    .sort(worstFirst);
}

/** Findings about pods that have no node. */
export const diagnosePending = unschedulableHostPort;

export function diagnoseCluster(
  cluster: string,
  facts: ClusterFacts,
  { catalog, poolLabel }: { catalog: Catalog; poolLabel?: string },
): Finding[] {
  const services = new ServicePorts(facts.services);
  const onNodes = groupsOf(facts.nodes, (view) => poolOf(view, poolLabel)).flatMap((pool) => {
    const tally = new PeerTally(catalog);
    for (const view of pool) tally.add(view);
    return pool.flatMap((view) => diagnoseNode(view, { catalog, peers: tally.peers(), services }));
  });
  return [...onNodes, ...diagnosePending(facts.pendingPods, facts.nodes)]
    .sort(worstFirst)
    .map((verdict) => ({ id: findingId(cluster, verdict), state: 'open', ...verdict }));
}
