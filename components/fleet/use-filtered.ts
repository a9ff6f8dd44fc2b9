import { useState } from 'react';
import { useApi, useFailure, type ReadOptions } from '@/components/api/query';
import type { Query, Route } from '@/components/api/routes';
import { NO_FILTERS, type Filters } from './filters';

/** Reads a route with the filters. While the server rejects one, such as a half-typed one, the screen goes on with the last valid ones. */
export function useFiltered<R extends Route>(path: R, filters: Filters, { params, poll }: ReadOptions<R>) {
  const [accepted, setAccepted] = useState(NO_FILTERS);
  const optionsFor = (chosen: Filters) => ({ poll, keepPrevious: true, params: { ...chosen, ...params } as Query<R> });

  const asked = useApi(path, optionsFor(filters));
  const failure = useFailure(asked);
  const refusal = failure?.status === 400 ? failure.message : undefined;
  const fallback = useApi(path, { ...optionsFor(accepted), enabled: !!refusal });
  if (asked.isSuccess && !asked.isPlaceholderData && JSON.stringify(accepted) !== JSON.stringify(filters)) {
    setAccepted(filters);
  }
  return { query: refusal ? fallback : asked, applied: accepted, refusal };
}
