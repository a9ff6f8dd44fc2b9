import type { UseQueryResult } from '@tanstack/react-query';
import { ClockAlert } from 'lucide-react';
import type { Moment } from '@/lib/model/cluster';
import { Time } from './time';

/** The time of the data, if it is older than it should be: the cluster was not being watched, or the server does not answer. */
export const lastSeenAt = ({ data, isError }: UseQueryResult<Moment>) =>
  data?.unwatchedSince ?? (isError && !data?.past ? data?.asOf : undefined);

/** Stands right above old data, since the banner that gives the cause scrolls away. */
export function LastSeen({ at }: { at: string }) {
  return (
    <p className="flex gap-1.5 font-medium text-warning">
      <ClockAlert aria-hidden className="mt-0.5 size-4 shrink-0" />
      <span>
        Not current: as last seen at <Time value={at} />.
      </span>
    </p>
  );
}
