import { useState } from 'react';
import { isImport, useApi } from '@/components/api/query';
import type { Moment } from '@/lib/model/cluster';
import { clusterPath, nodePath } from '@/lib/model/paths';
import { choicesWithin, type Listing, type Scope } from './incident-scope';

const POLL_MS = 3000;

/** The groups that an incident could freeze. Once all have cleared, they are offered as they were at `seenAt`. */
export function useOffer(cluster: string, at: string | undefined, scope: Scope) {
  const poll = !at && !isImport(cluster) && POLL_MS;
  const path = scope.node ? nodePath(cluster, scope.node) : (`${clusterPath(cluster)}/groups` as const);
  const { state: cell, ...filter } = scope.filter ?? {};
  const query = useApi(path, { params: { at, state: 'all', cell, ...filter }, poll });
  // Once the node itself has gone, the last answer is no longer the present.
  const present = query.data && query.error?.code !== 'not-found' ? choicesWithin(query.data, scope) : [];
  const [first, setFirst] = useState<Listing & Moment>();
  if (!first && present.length > 0) setFirst(query.data);

  if (present.length > 0 || !first) return { query, offered: present };
  return { query, offered: choicesWithin(first, scope), seenAt: first.asOf };
}
