import type { Change, ChangeValues } from '@/lib/model/change';
import { API_GROUP, leasesPath, SOCKET_TABLES_PATH } from '@/lib/model/kubernetes-names';
import { trimEvent } from '@/lib/objects/event';
import { trimLease } from '@/lib/objects/lease';
import { trimNode } from '@/lib/objects/node';
import { trimPod } from '@/lib/objects/pod';
import { trimService } from '@/lib/objects/service';
import { trimTable } from '@/lib/objects/table';

export type Resource = {
  kind: Change['kind'];
  /** The plural name. */
  name: string;
  group?: string;
  /** The one namespace that is watched. Keys then leave it out. */
  namespace?: string;
  path: string;
  fieldSelector?: string;
  pageSize?: number;
  pageTimeoutMs?: number;
  /** How many times longer than usual each watch lasts. */
  watchStretch?: number;
  trim(raw: unknown): ChangeValues[Change['kind']] | undefined;
};

/** Selectors cannot say "or", so this names the bulk of a cluster's events instead of the few that matter. */
const ROUTINE_REASONS = [
  'Scheduled',
  'Pulling',
  'Pulled',
  'Created',
  'Started',
  'Killing',
  'BackOff',
  'Completed',
  'SuccessfulCreate',
  'SuccessfulDelete',
  'SawCompletedJob',
  'ScalingReplicaSet',
];

export const watchedResources = (namespace: string): Resource[] => [
  { kind: 'node', name: 'nodes', path: '/api/v1/nodes', trim: trimNode },
  { kind: 'table', name: 'sockettables', group: API_GROUP, path: SOCKET_TABLES_PATH, pageSize: 250, trim: trimTable },
  {
    kind: 'lease',
    name: 'leases',
    group: 'coordination.k8s.io',
    namespace,
    path: leasesPath(namespace),
    // A list that hangs must be noticed before the agents seem silent.
    pageTimeoutMs: 15_000,
    trim: trimLease,
  },
  {
    kind: 'pod',
    name: 'pods',
    path: '/api/v1/pods',
    fieldSelector: 'status.phase!=Succeeded,status.phase!=Failed',
    trim: trimPod,
  },
  { kind: 'service', name: 'services', path: '/api/v1/services', trim: trimService },
  {
    kind: 'event',
    name: 'events',
    path: '/api/v1/events',
    fieldSelector: ROUTINE_REASONS.map((reason) => `reason!=${reason}`).join(),
    // The API server has no cache of Events, so etcd itself serves every new watch.
    watchStretch: 4,
    trim: trimEvent,
  },
];

export function queryPath({ path, fieldSelector }: Resource, parameters: Record<string, string | number | undefined>) {
  const given = Object.entries({ fieldSelector, ...parameters }).filter(([, value]) => value);
  return `${path}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}
