import type { Change, ChangeValues } from '@/lib/model/change';
import { API_GROUP, leasesPath, SOCKET_TABLES_PATH } from '@/lib/model/kubernetes-names';
import { trimDaemonSet } from '@/lib/objects/daemon-set';
import { trimEvent } from '@/lib/objects/event';
import { trimLease, trimTableHeartbeat } from '@/lib/objects/lease';
import { trimNode } from '@/lib/objects/node';
import { trimPod } from '@/lib/objects/pod';
import { trimService } from '@/lib/objects/service';
import { trimTable } from '@/lib/objects/table';

export type KubeObject = {
  metadata: { name: string; namespace?: string; uid?: string; resourceVersion: string; generation?: number };
};

/** One kind of change that is drawn from an object. */
export type Projection = {
  kind: Change['kind'];
  trim(object: KubeObject): ChangeValues[Change['kind']] | undefined;
  /** Differs whenever the value may have changed. By default, the object's version. */
  revision?(object: KubeObject): unknown;
};

export type Resource = {
  /** The plural name. */
  name: string;
  group?: string;
  /** The one namespace that is watched. Keys then leave it out. */
  namespace?: string;
  /** Set for the chart's CRD, so that the message about a missing CRD can name the namespace to install into. */
  agentsNamespace?: string;
  /** A role made for release 0.1 does not allow it, so a refusal is no problem. */
  optional?: boolean;
  path: string;
  fieldSelector?: string;
  pageSize?: number;
  pageTimeoutMs?: number;
  /** How many times longer than usual each watch lasts. */
  watchLengthFactor?: number;
  projections: Projection[];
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
  { name: 'nodes', path: '/api/v1/nodes', projections: [{ kind: 'node', trim: trimNode }] },
  {
    name: 'sockettables',
    group: API_GROUP,
    agentsNamespace: namespace,
    path: SOCKET_TABLES_PATH,
    pageSize: 250,
    projections: [
      { kind: 'table', trim: trimTable, revision: ({ metadata }) => metadata.generation },
      { kind: 'lease', trim: trimTableHeartbeat },
    ],
  },
  {
    name: 'leases',
    group: 'coordination.k8s.io',
    namespace,
    path: leasesPath(namespace),
    // A list that hangs must be noticed before the agents seem silent.
    pageTimeoutMs: 15_000,
    projections: [{ kind: 'lease', trim: trimLease }],
  },
  {
    name: 'pods',
    path: '/api/v1/pods',
    fieldSelector: 'status.phase!=Succeeded,status.phase!=Failed',
    projections: [{ kind: 'pod', trim: trimPod }],
  },
  { name: 'services', path: '/api/v1/services', projections: [{ kind: 'service', trim: trimService }] },
  {
    name: 'daemonsets',
    group: 'apps',
    optional: true,
    path: '/apis/apps/v1/daemonsets',
    projections: [{ kind: 'daemonSet', trim: trimDaemonSet }],
  },
  {
    name: 'events',
    path: '/api/v1/events',
    fieldSelector: ROUTINE_REASONS.map((reason) => `reason!=${reason}`).join(),
    // The API server has no cache of Events, so etcd itself serves every new watch.
    watchLengthFactor: 4,
    projections: [{ kind: 'event', trim: trimEvent }],
  },
];

export function queryPath({ path, fieldSelector }: Resource, parameters: Record<string, string | number | undefined>) {
  const given = Object.entries({ fieldSelector, ...parameters }).filter(([, value]) => value);
  return `${path}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}
