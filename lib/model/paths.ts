// The screens' URLs. The API serves the same paths under /api/v1.
import type { Port } from './port';

export const clusterPath = (cluster: string) => `/clusters/${encodeURIComponent(cluster)}`;
export const filteredFleetPath = (cluster: string, filter: Record<string, string>) =>
  `${clusterPath(cluster)}?${new URLSearchParams(filter)}`;
export const nodePath = (cluster: string, node: string) => `${clusterPath(cluster)}/nodes/${encodeURIComponent(node)}`;
export const portPath = (cluster: string, { protocol, port }: Port) =>
  `${clusterPath(cluster)}/ports/${protocol}/${port}`;
export const groupPath = (cluster: string, id: string) => `${clusterPath(cluster)}/groups/${encodeURIComponent(id)}`;
export const exposurePath = (cluster: string) => `${clusterPath(cluster)}/exposure`;
export const comparePath = (cluster: string) => `${clusterPath(cluster)}/compare`;
export const silencesPath = (cluster: string) => `${clusterPath(cluster)}/silences`;
export const incidentPath = (id: string) => `/incidents/${encodeURIComponent(id)}`;

/** An import is browsed as the cluster of this prefix and its id. */
export const IMPORT_PREFIX = 'import-';
