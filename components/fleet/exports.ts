import { apiUrl } from '@/components/api/url';
import type { Included } from '@/lib/model/inventory';
import { clusterPath } from '@/lib/model/paths';
import type { Filters } from './filters';

/** Downloads of what the filters show, which includes the nodes that cannot be seen. */
export function exportsOf(cluster: string, filters: Filters, at: string | null, include: Included = 'unknown') {
  // On the findings route `state` is a finding's own, and the matrix's is called `cell`.
  const routes = { ports: { ...filters, include }, findings: { ...filters, state: 'all', cell: filters.state } };
  return Object.entries(routes).flatMap(([route, params]) =>
    ['csv', 'json'].map((format) => ({
      label: `${route === 'ports' ? 'Ports' : 'Findings'} as ${format.toUpperCase()}`,
      file: `${cluster}-${route}.${format}`,
      href: apiUrl(`${clusterPath(cluster)}/${route}`, { ...params, at, format }),
    })),
  );
}
