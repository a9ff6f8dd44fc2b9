import type { Pod, Service } from '@/lib/model/objects';
import type { Manifest } from '@/lib/model/preflight';

const inNamespace = (manifest: Manifest, { namespace }: { namespace: string }) =>
  (manifest.namespace ?? namespace) === namespace;

/** Whether a pod belongs to the installed version of a manifest. */
export function isPodOf(manifest: Manifest, pod: Pod): boolean {
  const { kind, name } = manifest;
  if (!manifest.placement || !inNamespace(manifest, pod)) return false;
  if (kind === 'Pod') return pod.name === name || pod.name === `${name}-${pod.node}`;
  const { workload } = pod;
  if (!workload) return false;
  if (workload.kind === kind) return workload.name === name;
  // A CronJob names its Jobs, and a Deployment or its like its ReplicaSets, with one more part.
  const suffix = workload.name.startsWith(`${name}-`) ? workload.name.slice(name.length + 1) : '';
  if (kind === 'CronJob') return workload.kind === 'Job' && /^\d+$/.test(suffix);
  return workload.kind === 'ReplicaSet' && ['Deployment', 'Rollout'].includes(kind) && /^[a-z0-9]+$/.test(suffix);
}

export const isServiceOf = (manifest: Manifest, service: Service) =>
  !manifest.placement && manifest.name === service.name && inNamespace(manifest, service);
