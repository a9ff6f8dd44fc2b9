'use client';
import type { UseQueryResult } from '@tanstack/react-query';
import { CalendarX, SearchX, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAt } from '@/components/time/at';
import { Time } from '@/components/time/time';
import { Banner } from '@/components/ui/banner';
import { Button } from '@/components/ui/button';
import { EmptyState, ErrorState } from '@/components/ui/empty-state';
import { SkeletonRows } from '@/components/ui/skeleton';
import type { ApiError } from './client';
import { useFailure } from './query';

type Props<T> = { query: UseQueryResult<T>; skeleton?: ReactNode; children: (data: T) => ReactNode };

/** Loading, failed or loaded. When a refresh fails the last data stays, marked with its time. */
export function Loaded<T>({ query, skeleton = <SkeletonRows />, children }: Props<T>) {
  const error = useFailure(query);
  const data = error && query.isPlaceholderData ? undefined : query.data;
  if (data === undefined) return error ? <LoadFailure error={error} retry={() => void query.refetch()} /> : skeleton;
  return (
    <>
      {/* The shell announces an unreachable server or an ended session, once for the whole page. */}
      {error && error.code !== 'unreachable' && error.status !== 401 && (
        <Banner tone="warning" title="This is no longer updating.">
          {error.message} Shown as of <Time value={query.dataUpdatedAt} />.
        </Banner>
      )}
      {children(data)}
    </>
  );
}

function LoadFailure({ error, retry }: { error: ApiError; retry: () => void }) {
  const [at, setAt] = useAt();
  const toLive = at && <Button onClick={() => setAt(null)}>Show the present</Button>;
  if (error.code === 'expired') {
    return (
      <EmptyState icon={CalendarX} title="No longer kept" action={toLive}>
        {error.message}
      </EmptyState>
    );
  }
  if (error.code === 'not-found') {
    return (
      <EmptyState icon={SearchX} title={at ? 'Nothing is recorded for that moment' : 'Not found'} action={toLive}>
        {error.message}
      </EmptyState>
    );
  }
  const unreachable = error.code === 'unreachable';
  return (
    <ErrorState
      icon={unreachable ? Unplug : undefined}
      title={unreachable ? 'Portlight cannot be reached' : 'This could not be loaded'}
      action={(error.status === 400 && toLive) || <Button onClick={retry}>Try again</Button>}
    >
      {error.message}
    </ErrorState>
  );
}
