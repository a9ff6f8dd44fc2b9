import { useState } from 'react';
import { isImport, useApi } from '@/components/api/query';
import type { MatrixResponse } from '@/lib/model/api';
import { clusterPath } from '@/lib/model/paths';
import { groupsWithin, type Scope } from './incident-scope';

const POLL_MS = 3000;

/** The findings that an incident could freeze. Once all have cleared, they are offered as they were at `seenAt`. */
export function useOffer(cluster: string, at: string | undefined, scope: Scope) {
  const poll = !at && !isImport(cluster) && POLL_MS;
  const query = useApi<MatrixResponse>(`${clusterPath(cluster)}/matrix`, { params: { at }, poll });
  const present = groupsWithin(query.data?.groups ?? [], scope);
  const [first, setFirst] = useState<MatrixResponse>();
  if (!first && present.length > 0) setFirst(query.data);

  if (present.length > 0 || !first) return { query, offered: present };
  return { query, offered: groupsWithin(first.groups, scope), seenAt: first.asOf };
}
