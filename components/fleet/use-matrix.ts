import { useState } from 'react';
import { isImport, useApi, useFailure } from '@/components/api/query';
import { useAt } from '@/components/time/at';
import type { MatrixSummaryResponse } from '@/lib/model/api';
import { clusterPath } from '@/lib/model/paths';
import { NO_FILTERS, type Filters } from './filters';

/** While the server rejects a filter, such as a half-typed one, the screen keeps polling with the last valid one. */
export function useMatrix(cluster: string, filters: Filters) {
  const [at] = useAt();
  const [accepted, setAccepted] = useState(NO_FILTERS);
  const path = `${clusterPath(cluster)}/matrix/summary`;
  const options = { poll: !at && !isImport(cluster), keepPrevious: true };

  const asked = useApi<MatrixSummaryResponse>(path, { ...options, params: { ...filters, at } });
  const failure = useFailure(asked);
  const refusal = failure?.status === 400 ? failure.message : undefined;
  const fallback = useApi<MatrixSummaryResponse>(path, { ...options, params: { ...accepted, at }, enabled: !!refusal });
  if (asked.isSuccess && !asked.isPlaceholderData && JSON.stringify(accepted) !== JSON.stringify(filters)) {
    setAccepted(filters);
  }
  return { query: refusal ? fallback : asked, applied: accepted, refusal };
}
