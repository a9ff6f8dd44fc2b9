'use client';
import clsx from 'clsx';
import { formatAge, formatTime, type Instant, type TimeStyle } from './format';
import { useZone } from './zone';

const machineReadable = (instant: Instant) => new Date(instant).toJSON() ?? undefined;

export function Time({ value, format, className }: { value: Instant; format?: TimeStyle; className?: string }) {
  const zone = useZone();
  return (
    <time
      dateTime={machineReadable(value)}
      title={format && formatTime(value, zone)}
      className={clsx('whitespace-nowrap', format === 'clock' && 'tabular-nums', className)}
    >
      {formatTime(value, zone, format)}
    </time>
  );
}

/** Measured from a response's `asOf`, so that it is right in the past, in a recording, and with a wrong browser clock. */
export function Age({ since, asOf, className }: { since: Instant; asOf: Instant; className?: string }) {
  const zone = useZone();
  return (
    <time dateTime={machineReadable(since)} title={formatTime(since, zone)} className={clsx('tabular-nums', className)}>
      {formatAge(since, asOf)}
    </time>
  );
}
