import type { z } from 'zod';
import type { KubeNode } from './objects';
import type { daemonSetSchema, Placement, Requirement } from './preflight';

export type DaemonSet = z.infer<typeof daemonSetSchema>;

type Taint = KubeNode['taints'][number];

/** These come and go with a node's health, and the pod lands there once it is well again. */
const PASSING_TAINT = /^node\.kubernetes\.io\/(not-ready|unreachable|network-unavailable|(memory|disk|pid)-pressure)$/;
const CORDON: Taint = { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' };

function meets(labels: Record<string, string>, { key, operator, values }: Requirement): boolean {
  const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
  switch (operator) {
    case 'In':
    case 'NotIn':
      return (value !== undefined && Boolean(values?.includes(value))) === (operator === 'In');
    case 'Exists':
    case 'DoesNotExist':
      return (value !== undefined) === (operator === 'Exists');
    case 'Gt':
      return Number(value || NaN) > Number(values?.[0]);
    case 'Lt':
      return Number(value || NaN) < Number(values?.[0]);
  }
}

function matchesAffinity({ name, labels }: KubeNode, terms: Placement['terms']): boolean {
  if (!terms) return true;
  return terms.some(({ matchExpressions, matchFields }) => {
    const results = [
      ...(matchExpressions ?? []).map((requirement) => meets(labels, requirement)),
      ...(matchFields ?? []).map((requirement) => meets({ 'metadata.name': name }, requirement)),
    ];
    return results.length > 0 && results.every(Boolean);
  });
}

const tolerates = ({ tolerations = [] }: Placement, taint: Taint) =>
  tolerations.some(({ key, operator, value, effect }) => {
    if ((effect && effect !== taint.effect) || (key && key !== taint.key)) return false;
    if (operator === 'Gt' || operator === 'Lt')
      return meets({ value: taint.value ?? '' }, { key: 'value', operator, values: [value ?? ''] });
    return operator === 'Exists' || (value ?? '') === (taint.value ?? '');
  });

/** Whether the scheduler could put one of a workload's pods on a node. */
export function mayRunOn(kind: string, placement: Placement, node: KubeNode): boolean {
  const { nodeName, nodeSelector = {}, terms } = placement;
  if (nodeName && nodeName !== node.name) return false;
  if (
    !Object.entries(nodeSelector).every(([key, value]) => node.labels[key] === value) ||
    !matchesAffinity(node, terms)
  )
    return false;

  // A pod that names its node bypasses the scheduler.
  const barring = nodeName ? ['NoExecute'] : ['NoExecute', 'NoSchedule'];
  return [...node.taints, ...(node.cordoned ? [CORDON] : [])]
    .filter(({ key, effect }) => barring.includes(effect) && !PASSING_TAINT.test(key))
    .every((taint) => tolerates(placement, taint) || (kind === 'DaemonSet' && taint.key === CORDON.key));
}

export const dependsOnLabels = (placement: Placement | undefined) =>
  Boolean(placement?.terms) || Object.keys(placement?.nodeSelector ?? {}).length > 0;
