import { Remote } from '@/lib/cli/remote';
import type { GroupResponse, NodeListResponse } from '@/lib/model/api';
import type { ClusterSummary } from '@/lib/model/cluster';
import { plural } from '@/lib/model/count';
import type { Lead } from '@/lib/model/lead';
import { filtersOf, type Filters, type ListingFlags } from './command';
import { momentOf } from './moment';

/** One cluster of a server, or a capture, with the user's filters applied to all that it is asked. */
export type Source = {
  name: string;
  warnings: string[];
  /** Nothing that it says is current, or a part of it is lost. */
  isBlind: boolean;
  json<T>(route: string, more?: Filters): Promise<T>;
  csv(route: string): Promise<string>;
  nodes(): Promise<NodeListResponse>;
  leads(group: string): Promise<Lead[]>;
  /** The address of a group's screen. */
  link?(group: string): string;
};

function blindSpots({ connection, sight, nodes }: ClusterSummary) {
  const unseen = nodes - sight.live - sight.capture;
  const isBlind = connection.state !== 'connected' && connection.state !== 'degraded';
  const warnings = [
    ...connection.problems.map(({ message }) => message),
    unseen > 0 && `no fresh sockets from ${unseen} of ${plural(nodes, 'node')}.`,
    isBlind &&
      `the cluster cannot be seen${connection.dataAt ? `; this is how it stood at ${connection.dataAt}` : ''}.`,
  ];
  return { isBlind, warnings: warnings.flatMap((warning) => warning || []) };
}

async function serverSource(remote: Remote, filters: Filters): Promise<Source> {
  const at = await momentOf(remote, filters.at);
  const query = { ...filters, at };
  return {
    name: remote.cluster.name,
    ...(at ? { isBlind: false, warnings: [] } : blindSpots(remote.cluster)),
    json: (route, more) => remote.json(route, { ...query, ...more }),
    csv: (route) => remote.text(route, { ...query, format: 'csv' }),
    nodes: () => remote.json('/nodes', query),
    leads: async (group) => (await remote.json<GroupResponse>(`/groups/${group}`, { at })).common,
    link: (group) => remote.link(`/groups/${group}`, { at }),
  };
}

async function captureSource(flags: ListingFlags, filters: Filters): Promise<Source> {
  const capture = await (await import('@/lib/cli/captured-cluster')).CapturedCluster.open(flags);
  return {
    name: capture.name,
    warnings: await capture.warnings(filters),
    isBlind: Boolean(capture.problem),
    json: (route, more) => capture.json(route, { ...filters, ...more }),
    csv: (route) => capture.text(route, filters),
    nodes: () => capture.json('/nodes', { ...filters, state: undefined }),
    leads: (group) => capture.leads(group),
  };
}

export async function openSources(flags: ListingFlags): Promise<Source[]> {
  const filters = filtersOf(flags);
  if (flags.from) return [await captureSource(flags, filters)];
  const remotes = flags.allClusters ? await Remote.openAll(flags) : [await Remote.open(flags)];
  return Promise.all(remotes.map((remote) => serverSource(remote, filters)));
}
