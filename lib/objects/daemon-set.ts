import type { DaemonSet } from '@/lib/model/placement';
import { placementSchema } from '@/lib/model/preflight';
import { longRunningContainers } from './pod-ports';
import { integer, metadataOf, record, text } from './raw';

/** Undefined for one that does not use the host's network, or is being deleted. */
export function trimDaemonSet(raw: unknown): DaemonSet | undefined {
  const metadata = metadataOf(raw);
  const spec = record(record(record(record(raw).spec).template).spec);
  const status = record(record(raw).status);
  const name = text(metadata.name);
  const required = record(record(spec.affinity).nodeAffinity).requiredDuringSchedulingIgnoredDuringExecution;
  const placement = placementSchema.safeParse({ ...spec, terms: record(required).nodeSelectorTerms }).data;
  if (!name || !placement || spec.hostNetwork !== true || metadata.deletionTimestamp) return undefined;
  const isBehind = (done: unknown, wanted: unknown) => (integer(done) ?? 0) < (integer(wanted) ?? 0);
  return {
    namespace: text(metadata.namespace) ?? 'default',
    name,
    containers: longRunningContainers(spec).flatMap((container) => text(container.name) ?? []),
    placement,
    rollingOut: isBehind(status.updatedNumberScheduled, status.desiredNumberScheduled),
  };
}
