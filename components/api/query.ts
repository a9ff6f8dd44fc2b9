import { keepPreviousData, QueryClient, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';

import { clusterPath, IMPORT_PREFIX } from '@/lib/model/paths';
import { api, type ApiError } from './client';
import type { Query, Route } from './routes';
import { apiUrl } from './url';

declare module '@tanstack/react-query' {
  interface Register {
    defaultError: ApiError;
  }
}

const POLL_MS = 1000;
const RETRY_MS = 3000;
/** A server that accepts connections and never answers must not look like a quiet fleet. */
const POLL_TIMEOUT_MS = 15_000;

export const createQueryClient = () =>
  new QueryClient({
    defaultOptions: {
      // `always`: a laptop without a network still reaches a server on localhost.
      queries: { retry: false, networkMode: 'always', gcTime: 60_000 },
      mutations: { networkMode: 'always' },
    },
  });

export type ReadOptions<R extends Route> = {
  params?: Query<R>;
  /** `true` asks again every second while the tab is visible; a number sets the milliseconds. */
  poll?: boolean | number;
  /** Shows the last answer while that for new parameters loads. */
  keepPrevious?: boolean;
  enabled?: boolean;
  /** It is read again when this changes. */
  version?: string;
};

/** Reads a route under /api/v1. Even without `poll`, it tries again while the server is unreachable or answers 5xx. */
export function useApi<R extends Route>(
  path: R,
  { params, poll = false, keepPrevious, enabled, version }: ReadOptions<R> = {},
) {
  return useQuery({
    queryKey: [path, apiUrl(path, params), version],
    queryFn: ({ signal }) =>
      api<R>(path, { params, signal: poll ? AbortSignal.any([signal, AbortSignal.timeout(POLL_TIMEOUT_MS)]) : signal }),
    refetchInterval: ({ state: { error } }) => {
      if (error?.status === 400 || error?.status === 410) return false;
      if (poll) return poll === true ? POLL_MS : poll;
      return error && (error.code === 'unreachable' || error.status >= 500) ? RETRY_MS : false;
    },
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    enabled,
  });
}

/** The query's last error. React Query clears the error of a query without data during each retry, which would make the screen flicker. */
export function useFailure({ error, errorUpdatedAt, dataUpdatedAt }: UseQueryResult): ApiError | null {
  const [last, setLast] = useState(error);
  if (error && error !== last) setLast(error);
  return error ?? (errorUpdatedAt > dataUpdatedAt ? last : null);
}

export const useSession = () => useApi('/session', { poll: 30 * POLL_MS });
export const useClusters = () => useApi('/clusters', { poll: 2 * POLL_MS });

export const isImport = (cluster: string) => cluster.startsWith(IMPORT_PREFIX);
export const useCluster = (cluster: string) => useApi(clusterPath(cluster), { poll: !isImport(cluster) });
