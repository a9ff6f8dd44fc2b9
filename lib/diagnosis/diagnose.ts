import type { Catalog } from '@/lib/catalog/catalog';
import { Ledger } from '@/lib/ledger/ledger';
import { ServiceUses } from '@/lib/ledger/service-uses';
import { compareSeverity, FINDING_KINDS, type Finding, type Verdict } from '@/lib/model/finding';
import { groupsOf } from '@/lib/model/group-by';
import { compareText } from '@/lib/model/compare-text';
import type { ClusterFacts, NodeView } from '@/lib/model/node-view';
import { portKey, type Port } from '@/lib/model/port';
import type { Policy } from '@/lib/policy/policy';
import { failedBindsOf } from './failed-binds';
import { findingId, withGroups } from './finding-id';
import { PeerTally } from './peers';
import { poolOf } from './pool';
import { judgeProbes } from './probes';
import type { Rule, RuleInput } from './rule';
import { agentSilent } from './rules/agent-silent';
import { bindFailure } from './rules/bind-failure';
import { duplicateOwner } from './rules/duplicate-owner';
import { ephemeralOverlap } from './rules/ephemeral-overlap';
import { listenerStalled } from './rules/listener-stalled';
import { localhostUnbindable } from './rules/localhost-unbindable';
import { missingComponent } from './rules/missing-component';
import { missingForward } from './rules/missing-forward';
import { portConflict } from './rules/port-conflict';
import { probeFailing } from './rules/probe-failing';
import { shadowedPort } from './rules/shadowed-port';
import { sharedPort } from './rules/shared-port';
import { staleForward } from './rules/stale-forward';
import { unexpectedListener } from './rules/unexpected-listener';
import { unexpectedServicePorts } from './rules/unexpected-service-port';
import { unschedulableHostPort } from './rules/unschedulable-host-port';
import { unseenHolder } from './rules/unseen-holder';
import { wrongResponder } from './rules/wrong-responder';

/** In order of precedence: a cause comes before its symptoms. */
const RULES: Rule[] = [
  duplicateOwner,
  sharedPort,
  portConflict,
  localhostUnbindable,
  wrongResponder,
  missingComponent,
  unseenHolder,
  bindFailure,
  listenerStalled,
  probeFailing,
  staleForward,
  missingForward,
  shadowedPort,
  ephemeralOverlap,
  unexpectedListener,
  agentSilent,
];

const worstFirst = (a: Verdict, b: Verdict) =>
  compareSeverity(a, b) ||
  FINDING_KINDS.indexOf(a.kind) - FINDING_KINDS.indexOf(b.kind) ||
  compareText(a.node ?? '', b.node ?? '') ||
  compareText(`${a.subject} ${a.cause}`, `${b.subject} ${b.cause}`);

type Context = Pick<RuleInput, 'peers' | 'daemonSets' | 'policy'> & { catalog: Catalog; services: ServiceUses };

export function diagnoseNode(view: NodeView, { catalog, services, peers, daemonSets, policy }: Context): Verdict[] {
  const ledger = new Ledger(view, catalog, services);
  let failedBinds = failedBindsOf(ledger);
  let badProbes = judgeProbes(ledger).filter(({ probe }) => ['failing', 'wrong-responder'].includes(probe.verdict));
  const verdicts: Omit<Verdict, 'group'>[] = [];
  const explained = new Set<unknown>();
  const conflicts = new Set<string>();
  const isExplained = (what: unknown) => explained.has(what);
  const hasConflict = (port: Port) => conflicts.has(portKey(port));
  for (const rule of RULES) {
    failedBinds = failedBinds.filter((failed) => !isExplained(failed));
    badProbes = badProbes.filter((probe) => !isExplained(probe));
    const results = rule({ ledger, peers, daemonSets, policy, failedBinds, badProbes, isExplained, hasConflict });
    for (const { explains = [], needsNoSockets, ...result } of results) {
      verdicts.push({ ...result, ...(view.sight === 'stale' && !needsNoSockets && { stale: true }), node: view.name });
      for (const what of explains) explained.add(what);
      if (result.kind === 'port-conflict') for (const port of result.ports) conflicts.add(portKey(port));
    }
  }
  return withGroups(verdicts, view.pods).sort(worstFirst);
}

export type DiagnosisSettings = { catalog: Catalog; poolLabel?: string; policy?: Policy };

export function diagnoseCluster(cluster: string, facts: ClusterFacts, settings: DiagnosisSettings): Finding[] {
  const { catalog, poolLabel, policy } = settings;
  const { daemonSets = [] } = facts;
  const services = new ServiceUses(facts.services);
  const onNodes = groupsOf(facts.nodes, (view) => poolOf(view, poolLabel)).flatMap((pool) => {
    const tally = new PeerTally(catalog);
    for (const view of pool) tally.add(view);
    return pool.flatMap((view) => diagnoseNode(view, { catalog, peers: tally.peers(), services, daemonSets, policy }));
  });
  return [
    ...onNodes,
    ...unschedulableHostPort(facts.pendingPods, facts.nodes, catalog),
    ...unexpectedServicePorts(facts.services, facts.nodes, policy),
  ]
    .sort(worstFirst)
    .map((verdict) => ({ id: findingId(cluster, verdict), state: 'open', ...verdict }));
}
