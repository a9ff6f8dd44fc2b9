// The screens' URLs. The API serves the same paths under /api/v1.
import type { Port } from './port';

/** Escapes a value for its place in a path. It is typed as that place in the OpenAPI document, so that a path's type names its route. */
export const segment = <Name extends string>(value: string | number) => encodeURIComponent(value) as `{${Name}}`;

export const clusterPath = (cluster: string) => `/clusters/${segment<'cluster'>(cluster)}` as const;
export const filteredFleetPath = (cluster: string, filter: Record<string, string>) =>
  `${clusterPath(cluster)}?${new URLSearchParams(filter)}`;
export const nodePath = (cluster: string, node: string) =>
  `${clusterPath(cluster)}/nodes/${segment<'node'>(node)}` as const;
export const portPath = (cluster: string, { protocol, port }: Port) =>
  `${clusterPath(cluster)}/ports/${segment<'protocol'>(protocol)}/${segment<'port'>(port)}` as const;
export const groupPath = (cluster: string, id: string) =>
  `${clusterPath(cluster)}/groups/${segment<'id'>(id)}` as const;
export const exposurePath = (cluster: string) => `${clusterPath(cluster)}/exposure` as const;
export const comparePath = (cluster: string) => `${clusterPath(cluster)}/compare` as const;
export const silencesPath = (cluster: string) => `${clusterPath(cluster)}/silences` as const;
export const incidentPath = (id: string) => `/incidents/${segment<'id'>(id)}` as const;

/** An import is browsed as the cluster of this prefix and its id. */
export const IMPORT_PREFIX = 'import-';
