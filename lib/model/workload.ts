import type { Pod } from './objects';

/** The characters and length of the suffix that Kubernetes adds to a `generateName`. */
const GENERATED = /^[bcdfghj-np-tv-xz2-9]{5}$/;

/** A static pod is named after its node. */
function ownerOrPodName({ workload, name, node }: Pod): string {
  if (workload && workload.kind !== 'Node') return workload.name;
  return node && name.endsWith(`-${node}`) ? name.slice(0, -node.length - 1) : name;
}

/** What a pod's replicas and successors are called. A pod without an owner loses its node's name and any number or random suffix. */
export function workloadName(pod: Pod): string {
  const name = ownerOrPodName(pod);
  if (name !== pod.name || pod.workload) return name;
  const nodeNames = pod.node ? [pod.node, pod.node.replaceAll('.', '-'), pod.node.split('.')[0]!] : [];
  const withoutNode = nodeNames.reduce((rest, node) => rest.replace(`-${node}-`, '-'), `-${name}-`);
  const parts = (withoutNode.slice(1, -1) || name).split('-');
  const last = parts.findLastIndex((part) => !/\d/.test(part) && !GENERATED.test(part));
  return parts.slice(0, Math.max(last + 1, 1)).join('-');
}

export const workloadKey = (pod: Pod) => `${pod.namespace}/${workloadName(pod)}`;

/** A finding's subject, and so a part of its id. Unlike `workloadKey`, it tells pods without an owner apart. */
export const podSubject = (pod: Pod) => `${pod.namespace}/${ownerOrPodName(pod)}`;
