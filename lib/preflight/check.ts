import type { Catalog } from '@/lib/catalog/catalog';
import { distinctPorts } from '@/lib/diagnosis/wording';
import { onPorts } from '@/lib/ledger/on-ports';
import { ServiceUses } from '@/lib/ledger/service-uses';
import type { NodeView } from '@/lib/model/node-view';
import type { Service } from '@/lib/model/objects';
import { once } from '@/lib/model/once';
import { DEFAULT_NODE_PORT_RANGE } from '@/lib/model/port';
import type { CheckRequest, CheckResult } from '@/lib/model/preflight';
import type { Policy } from '@/lib/policy/policy';
import { PolicyCheck } from './against-policy';
import { collision } from './collision';
import { distinctTargets, findCollisions, type CheckedPlan } from './find-collisions';
import { manifestName, plannedUses, type PlannedUse } from './planned';
import { policyFinding } from './policy-finding';
import { portSuggester, type CheckedNode } from './suggestions';
import { targetFinder } from './targets';

/** `problem` says why none of it can be trusted to be current. */
export type ClusterNow = { views: CheckedNode[]; services: Service[]; problem?: string };

/** An answer lists about this many findings and counts the rest. One with many ports counts as several. */
const MOST_LISTED = 10_000;
const PORTS_A_FINDING = 20;

/** Cuts a view down to what a check of these port numbers reads, so that a whole fleet need not be copied for it. */
export const cutView = (view: NodeView, numbers: Set<number>): CheckedNode => ({
  ...onPorts(view, ({ port }) => numbers.has(port)),
  otherPorts: view.listeners.map(({ port }) => port),
});

const sizeOf = ({ uses }: CheckedPlan) => Math.ceil(uses.length / PORTS_A_FINDING);

function listCollisions(plans: CheckedPlan[], suggest: ReturnType<typeof portSuggester>) {
  const colliding = plans.filter(({ found }) => found.length);
  const total = colliding.reduce((sum, plan) => sum + plan.found.length * sizeOf(plan), 0);
  return colliding.flatMap((plan) => {
    const suggestions = once((use: PlannedUse) => suggest(use, plan.targets.nodes));
    const most = total > MOST_LISTED ? Math.ceil(MOST_LISTED / colliding.length / sizeOf(plan)) : Infinity;
    return plan.found.slice(0, most).map(({ node, own, shared }) => {
      const all = [...own, ...shared];
      const movable = all.find(({ use }) => !use.fixed);
      return collision(node, all, movable ? suggestions(movable.use) : []);
    });
  });
}

/** Adds the manifests' uses of ports to each of their nodes, and asks what they collide with, and whether the policy allows them. */
export function check(
  { manifests, nodePortRange = DEFAULT_NODE_PORT_RANGE }: CheckRequest,
  { views, services, problem }: ClusterNow,
  catalog: Catalog,
  policy?: Policy,
): CheckResult {
  const targetsOf = targetFinder(views, problem);
  const plans = manifests
    .filter(({ claims, unallocated }) => claims.length > 0 || (policy && unallocated))
    .map((manifest): CheckedPlan => {
      return { manifest, uses: plannedUses(manifest, catalog), targets: targetsOf(manifest), found: [], accepted: [] };
    });
  const allServices = new ServiceUses(services);
  findCollisions(plans, manifests, views, allServices, catalog);
  const declared = [...allServices.all, ...plans.flatMap(({ uses }) => uses)];
  const findings = listCollisions(plans, portSuggester(declared, nodePortRange, catalog));

  const policyCheck = policy && new PolicyCheck(policy, { views, services, nodePortRange }, catalog);
  const counts = plans.map((plan) => {
    const breaches = policyCheck?.breachesOf(plan) ?? [];
    const listed = breaches.slice(0, Math.ceil(MOST_LISTED / plans.length / (sizeOf(plan) || 1)));
    for (const each of listed) findings.push(policyFinding(plan.manifest, each));
    return plan.found.length + breaches.length;
  });

  const unchecked = new Map([
    ...Array.from(policyCheck?.unlabelled ?? [], (node) => [node, 'its labels are not known'] as const),
    ...distinctTargets(plans).flatMap((targets) => [...targets.unchecked]),
  ]);
  return {
    findings,
    omitted: counts.reduce((sum, count) => sum + count, -findings.length) || undefined,
    policy: policyCheck && { usedLines: [...policyCheck.used].map(({ line }) => line) },
    accepted: plans
      .filter(({ accepted }) => accepted.length)
      .map(({ manifest, accepted }) => ({
        manifest: manifestName(manifest),
        ports: distinctPorts(accepted.flatMap(({ own, shared }) => [...own, ...shared].map(({ use }) => use))),
        nodes: accepted.filter(({ node }) => node !== null).length,
      })),
    declaredOnly: manifests.filter(({ declaredOnly }) => declaredOnly).map(manifestName),
    unchecked: [...unchecked.keys()].sort(),
    uncheckedBecause: Object.fromEntries(unchecked),
    problem: plans.length ? problem : undefined,
    checked: plans.map(({ manifest, uses, targets }, index) => ({
      manifest: manifestName(manifest),
      ports: distinctPorts(uses),
      nodes: targets.count,
      collisions: counts[index]!,
    })),
  };
}
