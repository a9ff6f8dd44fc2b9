import { clusterPath } from '@/lib/model/paths';

/** The screen, and under /api/v1 the route. */
export const silencesPath = (cluster: string) => `${clusterPath(cluster)}/silences`;
